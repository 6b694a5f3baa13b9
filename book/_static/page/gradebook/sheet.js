// The marks as numbers and words: for the table, and as a CSV file.
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
// A spreadsheet would make a formula of =A1, and a number, a date or a time of 007, 1-2 or May 5.
const NOT_TEXT = new RegExp(
  `^[^\\p{L}\\p{N}]|^(true|false)$|^(?=.*\\p{N})(\\P{L}|${MONTH}|[ap]m?|[et年月日])+$`,
  "iu",
);

export const counts = (mark) => mark.verdict === "right" || Boolean(mark.accepted);

/** A student's points, or nothing while an answer is still to be marked. */
export function total({ marks }, items) {
  const all = items.map(({ id }) => marks.get(id));
  return all.includes(undefined) ? "" : all.filter(counts).length;
}

/** What the lecturer should know about a student's file. */
export const remarks = ({ problem, twin }) =>
  [problem, twin && "Another file has the same name."].filter(Boolean);

function field(value) {
  if (typeof value === "number") return value;
  // Where a spreadsheet splits at semicolons, a cell can also begin after one.
  const text = value.replace(/\s+/g, " ").replace(/;(?=[ "]*[=+\-@])/g, ";'");
  return `"${NOT_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** It begins with the mark by which Excel knows UTF-8. */
export function csv(students, items) {
  const rows = students.map((student) => {
    const marks = items.map(({ id }) => student.marks.get(id));
    const notes = items.flatMap(({ heading }, at) =>
      (marks[at]?.notes ?? []).map((note) => `${heading}: ${note}`),
    );
    const points = marks.map((mark) => (mark ? Number(counts(mark)) : ""));
    const words = [...remarks(student), ...notes].join(" ");
    return [student.name, total(student, items), ...points, student.path, words];
  });
  const head = ["Name", "Total", ...items.map(({ heading }) => heading), "File", "Notes"];
  return `\ufeff${[head, ...rows].map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
}
