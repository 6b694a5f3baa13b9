// Give each movable figure its controls. The states were drawn in Python; this only picks one.
for (const figure of document.querySelectorAll(".movable:not([data-ready])")) {
  const data = figure.querySelector("script");
  if (!data) continue;
  figure.dataset.ready = "";
  const { controls, frames } = JSON.parse(data.textContent);
  const picture = figure.querySelector("img");
  const readout = figure.querySelector(".movable-readout");

  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  // A browser that filled in the form by itself would move the thumb and not the picture.
  const form = add(figure, "form", { autocomplete: "off", method: "dialog" });
  readout.before(form);
  controls.forEach(({ label, values, named }, at) => {
    const name = `control${at}`;
    const row = add(form, named ? "div" : "label", { className: "movable-control" });
    add(row, "span", { textContent: label });
    if (named) {
      const group = add(row, "div", { role: "radiogroup", ariaLabel: label });
      values.forEach((text, value) => {
        const button = add(group, "label");
        add(button, "input", { type: "radio", name, value });
        button.append(text);
      });
    } else {
      add(row, "input", { type: "range", name, min: 0, max: values.length - 1 });
      add(row, "b", { ariaHidden: "true" });
    }
  });
  for (const input of form) input.dataset.lmSuppressShortcuts = ""; // JupyterLab takes arrow keys

  const inputs = controls.map((_, at) => form.elements[`control${at}`]);
  const update = () => {
    let state = 0;
    controls.forEach(({ values, named }, at) => {
      const input = inputs[at];
      state = state * values.length + Number(input.value);
      if (!named) input.nextSibling.textContent = input.ariaValueText = values[input.value];
    });
    [picture.src, readout.textContent] = frames[state];
  };
  form.addEventListener("input", update);

  // A reader who comes back by the Back button finds the figure as they left it.
  const key = JSON.stringify([location.pathname, picture.alt, controls]);
  const back = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const left = back && JSON.parse(sessionStorage.getItem(key));
  addEventListener("pagehide", () => {
    sessionStorage.setItem(key, JSON.stringify(inputs.map((input) => input.value)));
  });
  controls.forEach(({ start }, at) => {
    inputs[at].value = left ? left[at] : start;
  });
  update();
}
