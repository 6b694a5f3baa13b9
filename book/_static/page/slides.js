// Show a deck with reveal.js. On a phone, from disk or without the runtime, it stays a plain page.
// window.slidesReady is a promise that the formulas are set and every slide fits.
{
  const LARGEST = 28;
  const SMALLEST = 16;
  const root = document.documentElement;
  const control = (id, onclick) =>
    Object.assign(document.getElementById(id), { hidden: false, onclick });

  // The build can only estimate heights, since the fonts are those of the lecturer's computer.
  const overflows = (box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  const fit = () => {
    let boxes = [...document.querySelectorAll(".framed .body")];
    for (let size = LARGEST; size >= SMALLEST; size--) {
      for (const box of boxes) box.style.fontSize = `${size}px`;
      boxes = boxes.filter(overflows);
    }
  };

  const present = async () => {
    const { inRuntime, runtime } = await import("./downloads.js");
    if (!(await runtime)) return;
    // Its rules for paper would undo the slides, so the library's style is for the screen alone.
    const style = { rel: "stylesheet", media: "screen", href: await inRuntime("reveal.css") };
    const link = Object.assign(document.createElement("link"), style);
    const styled = new Promise((onload) => document.head.prepend(Object.assign(link, { onload })));
    const [{ Reveal, Notes }] = await Promise.all([import(await inRuntime("reveal.js")), styled]);
    root.classList.add("framed", "presented");
    const deck = new Reveal({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      hash: true,
      transition: "none",
      scrollActivationWidth: null,
      plugins: [Notes],
    });
    const back = document.getElementById("chapter");
    const follow = () => (back.hash = deck.getCurrentSlide().dataset.anchor);
    await deck.initialize();
    if (deck.isSpeakerNotes()) back.parentNode.remove();
    follow();
    deck.on("slidechanged", follow);
    control("overview", () => deck.toggleOverview());
    control("notes", () => deck.getPlugin("notes").open());
    // A slider keeps its arrow keys. A presenter's remote control must still turn the slide.
    const release = ({ key, target }) => /^(Page.*| )$/.test(key) && target.blur();
    addEventListener("keydown", release, { capture: true });
  };

  const start = async () => {
    const roomy = innerWidth >= 640 || parent !== window; // the speaker's view has small frames
    if (roomy && location.protocol !== "file:") await present();
    await window.formulasSet;
    root.getBoundingClientRect(); // a font starts to load only when the layout needs it
    await document.fonts.ready;
    fit();
    // On the plain page a wide listing scrolls, so the keyboard must be able to reach it.
    for (const box of document.querySelectorAll(".body")) if (overflows(box)) box.tabIndex = 0;
  };

  window.slidesReady = start();
  control("print", () => window.slidesReady.then(() => print()));
  // After the formulas' own listener, which sets any that are left.
  MathJax.startup.promise.then(() =>
    addEventListener("beforeprint", () => {
      root.classList.add("framed");
      fit();
    }),
  );
  addEventListener("afterprint", () => root.classList.toggle("framed", root.matches(".presented")));
}
