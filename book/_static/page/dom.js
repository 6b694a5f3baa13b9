/** An element. Attributes named on… are listeners, and children that are strings stay text. */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children);
  return element;
}

export function button(label, onclick, attributes = {}) {
  return make("button", { type: "button", class: "live-button", onclick, ...attributes }, label);
}

/** Hand the reader a file. */
export function saveFile(name, text, type) {
  make("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}

/** A line that says what Python is doing, with a bar while something downloads. */
export function statusLine(label = "Download") {
  const words = make("span", { role: "status" });
  const bar = make("progress", { hidden: true, "aria-label": label });
  return {
    element: make("span", { class: "live-status" }, words, bar),
    show(text = "", share = null) {
      if (words.textContent !== text) words.textContent = text;
      bar.hidden = share === null;
      bar.value = share ?? 0;
    },
  };
}
