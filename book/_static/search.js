// Rank the sections of the book for a query. A section that teaches it as a term comes first.
// Any other query is cut into terms and words, and a section counts for each of them that it holds.
{
  const CHINESE = /\p{Script=Han}/u;
  const CHINESE_WORD = /^(?![的与和])\p{Script=Han}+(?<![的与和])$/u; // no "of" or "and" at an end
  const MOST_SHOWN = 40;
  const LONGEST_TERM = 12; // in words, or in Chinese characters

  // The words of a text, without formulas, case, accents, plurals or British spellings.
  // Chinese has no spaces, so each character counts as a word.
  const words = (text) =>
    text
      .replace(/\$.*?\$/g, (formula) => (/^\$\w\$$/.test(formula) ? formula : " "))
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}|['’]s\b/gu, "")
      .replace(/([iy])s(?=e|ing|ation)/g, "$1z")
      .replace(/(?<=\w{3})our/g, "or")
      .replace(/(?<=cent|met)re/g, "er")
      .replace(/ll(?=ed|ing)/g, "l")
      .replace(/\b(versus|against)\b/g, "vs")
      .replace(/(?<=[a-z]{2}[^s\W])s\b/g, "")
      .match(/\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\d+/gu) ?? [];
  const spaced = (text) => ` ${words(text).join(" ")} `;
  const FILLERS = new Set(
    `about an and are as at be between by can difference do does example explain explained for from
    how in is it me mean my not of on or should the this to use used using vs what when where which
    why with work 算法 方法 问题 原理 模型 函数`.split(/\s+/).map((word) => words(word).join("")),
  );
  const SYNONYMS = { derivative: ["slope", "gradient"], differentiate: ["slope"], slope: ["derivative"] };

  // Any of some phrases, from the start of a word. Spaces within a phrase may be left out.
  const pattern = (...phrases) => new RegExp(phrases.map((parts) => ` ${parts.join(" ?")}`).join("|"), "g");
  const count = (text, wanted) => text.match(wanted)?.length ?? 0;
  const squeezed = (text) => text.replaceAll(" ", "");
  const most = (items, measure) => {
    const sizes = items.map(measure);
    return items[sizes.indexOf(Math.max(...sizes))];
  };

  const sections = window.bookSections;
  for (const section of sections) {
    section.title = spaced(section.heading);
    section.topics = spaced([section.heading, ...section.results].join(" "));
    section.chapter = spaced(section.page);
    section.text = spaced(section.paragraphs.join(" "));
    section.everything = section.topics + section.text;
    for (const term of section.terms) term.keys = term.names.map(spaced);
  }
  const terms = sections.flatMap((section) => section.terms);
  const names = terms.flatMap((term) => term.keys);
  const known = new Set(names.map(squeezed));

  // For a phrase: 1 if a name is that phrase, less if it only holds the phrase, and 0 otherwise.
  const fitting = (parts) => {
    const [phrase, letters] = [pattern(parts), parts.join("")];
    const fit = (name) =>
      squeezed(name) === letters ? 1 : (count(name, phrase) && letters.length / squeezed(name).length) / 2;
    return (...keys) => Math.max(0, ...keys.map(fit));
  };

  // The longest terms first, and then the words between them. In Chinese, part of a term will do.
  const cut = (parts) => {
    for (let size = Math.min(parts.length, LONGEST_TERM); size > 1; size--) {
      for (let at = 0; at + size <= parts.length; at++) {
        const span = parts.slice(at, at + size);
        const part = CHINESE_WORD.test(span.join("")) && names.some((name) => name.includes(span.join(" ")));
        if (part || known.has(span.join(""))) {
          return [...cut(parts.slice(0, at)), span, ...cut(parts.slice(at + size))];
        }
      }
    }
    return parts.filter((word) => word.length > 1 || known.has(word)).map((word) => [word]);
  };

  // A word that the book lacks may be one letter away from a word of the glossary.
  const slips = (word) => [word, ...[...word].map((_, at) => word.slice(0, at) + word.slice(at + 1))];
  const respelt = (word) => {
    if (word.length < 5 || sections.some((section) => section.everything.includes(` ${word}`))) return word;
    const near = new Set(slips(word));
    const vocabulary = names.flatMap((name) => name.split(" "));
    return vocabulary.find((other) => slips(other).some((slip) => near.has(slip))) ?? word;
  };

  // What to look for: a term by any of its names, and a word with any ending.
  const wanted = (parts) => {
    const fit = fitting(parts);
    const term = most(terms, ({ keys }) => fit(...keys));
    const same = fit(...term.keys) === 1 || CHINESE.test(parts[0]);
    const others = same ? term.keys.map((key) => key.replace(/ (problem|method) $/, "").trim().split(" ")) : [];
    const alike = [parts, ...others].flatMap((name) => (Object.hasOwn(SYNONYMS, name) ? SYNONYMS[name] : []));
    const stem = [...parts.slice(0, -1), parts.at(-1).replace(/(?<=\w{4})(ing|ed|ation|e|y)$/, "")];
    const whole = others.map((name) => (name.join("").length < 5 ? [`${name.join(" ?")} `] : name));
    return { fit, pattern: pattern(stem, ...whole, ...alike.map((word) => [word])) };
  };

  // From 0 to 1: how much a section is about one piece of the query.
  const strength = (section, { fit, pattern }) => {
    const mentions = count(section.text, pattern);
    const evidence =
      3 * fit(...section.terms.flatMap((term) => term.keys)) +
      2 * Boolean(count(section.topics, pattern)) +
      (2 * mentions) / (mentions + 1 + section.text.length / 2000);
    return evidence && 1 - 1 / (1 + evidence + count(section.chapter, pattern));
  };

  const search = (query) => {
    const parts = words(query.slice(0, 200)).map(respelt);
    if (!parts.length) return [];
    const [phrase, fit] = [pattern(parts), fitting(parts)];
    const pieces = cut(parts).filter((piece) => !FILLERS.has(piece.join(""))).map(wanted);
    const strengths = pieces.map((piece) => sections.map((section) => strength(section, piece)));
    const rarity = strengths.map((all) => Math.log(sections.length / (1 + all.filter(Boolean).length)));
    const code = query.match(/[a-z]\w*_\w*|\b[A-Z]\w*[a-z][A-Z]\w*/g) ?? []; // predict_proba, GaussianNB
    const single = parts.filter((word) => word.length > 1 && !FILLERS.has(word));
    const each = [...pieces.map((piece) => piece.pattern), ...single.map((word) => pattern([word]))];

    const hits = sections.map((section, at) => {
      const term = most(section.terms, ({ keys }) => fit(...keys));
      const taught = term ? fit(...term.keys) : 0;
      const held = strengths.reduce((sum, all, piece) => sum + rarity[piece] * all[at], 0);
      const share = strengths.filter((all) => all[at]).length / (pieces.length || 1);
      const named = code.find((name) => section.code.includes(name));
      const aside = /reference\/|#(summary|exercises|further-reading)$/.test(section.address);
      const score =
        1000 * taught +
        100 * fit(section.title) +
        (named ? (named.includes("_") ? 1000 : 20) + 10 * (section.heading === section.page) : 0) +
        (held * (1 + share) + Math.min(1, count(section.text, phrase))) * (aside ? 0.5 : 1);
      return { section, score, term: taught > 0 && term, phrase, each };
    });
    return hits.filter((hit) => hit.score > 0).sort((a, b) => b.score - a.score);
  };

  const excerpt = ({ section, term, phrase, each }) => {
    if (term) return `${term.names.join(", ")}: ${term.meaning}`;
    const sentences = section.paragraphs.flatMap((text) => text.split(/(?<=[.?!]) (?=[A-Z])/));
    const whole = sentences.filter((sentence) => /[.?!:]$/.test(sentence)); // not a table's cells
    const holds = (sentence) => {
      const text = spaced(sentence);
      return [phrase, ...each].filter((one) => count(text, one)).length;
    };
    return most([...whole, ...sentences], holds) ?? "";
  };

  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const write = (parent, text, each) => {
    for (const piece of text.split(/(\$.+?\$|[\p{L}\d]+)/u)) {
      if (/^\$.+\$$/.test(piece)) {
        add(parent, "span", { className: "math", textContent: `\\(${piece.slice(1, -1)}\\)` });
      } else if (each.some((word) => count(spaced(piece), word))) {
        add(parent, "mark", { textContent: piece });
      } else {
        parent.append(piece);
      }
    }
  };

  const list = document.getElementById("search-results");
  const show = (query) => {
    const hits = search(query);
    list.replaceChildren();
    for (const hit of hits.slice(0, MOST_SHOWN)) {
      const { address, page, heading } = hit.section;
      const item = add(list, "li");
      write(add(item, "a", { href: address }), heading, []);
      if (page !== heading) add(item, "small", { textContent: page });
      write(add(item, "p"), excerpt(hit), hit.each);
    }
    const found = hits.length > MOST_SHOWN ? `the best ${MOST_SHOWN} of ${hits.length}` : hits.length;
    document.getElementById("search-count").textContent =
      query.trim() && `Sections about “${query}”: ${found || "none. Try other words"}.`;
    window.setFormulas?.();
  };

  const field = document.querySelector("article input[name=q]");
  field.value = new URLSearchParams(location.search).get("q") ?? "";
  field.addEventListener("input", () => show(field.value));
  // Back must return to this query. Safari limits how often the address may change.
  field.addEventListener("change", () => {
    history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`);
  });
  show(field.value);
  field.focus();
}
