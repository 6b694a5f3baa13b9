r"""Cut plain text, Unicode and LaTeX into the same tokens: sigma, σ and \sigma are one."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from mini_ml_book.keyboards import in_ascii
from mini_ml_book.proofs.parse.syntax import FormulaError

_LONGEST = 1000
_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lam mu nu xi pi rho sigma tau phi chi psi "
    "omega ell Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)
NAME_OF = dict(zip("αβγδεζηθκλμνξπρστφχψωℓΓΔΘΛΣΦΨΩ", _NAMES.split(), strict=True))
GREEK = {name: letter for letter, name in NAME_OF.items()}
GREEK |= {"lambda": "λ", "varepsilon": "ε", "eps": "ε", "varphi": "φ"}
_SPELLINGS = {
    "∑": "sum Sum SUM",
    "∏": "prod Prod product Product Π",
    "∫": "int Int integral Integral integrate Integrate",
    "lim": "lim Lim limit Limit",
    "∂": "partial del",
    "∞": "inf Inf infty infinity Infinity oo",
    "sqrt": "sqrt √",
    "frac": "frac dfrac tfrac",
    "→": "to -> rightarrow",
    "..": "..",
    "=": "== ≈",
    "<=": r"<= =< ⩽ \le \leq \leqslant",
    ">=": r">= ⩾ \ge \geq \geqslant",
    "!=": r"!= \ne \neq",
    "<": r"\lt",
    ">": r"\gt",
    "*": r"\cdot \times \ast @ ∙ •",
    "^": "** ˆ",
    "|": r"\mid \vert \lvert \rvert ∣",
    "‖": r"|| \| \parallel \Vert \lVert \rVert ∥",
    "T": r"\top ⊤",
    "π": "Pi",
    "Σ": "Sigma",
    "δ": "delta",
    **{word: word for word in ("hat", "bar", "tilde", "star", "choose")},
}
_MEANINGS = {word: token for token, words in _SPELLINGS.items() for word in words.split()}
NUMBER = r"(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "~": "tilde"}
_FONT = r"\\(?:math(?:bf|rm|cal|bb|it|sf)|boldsymbol|bm|operatorname|text)(?![a-z])"
_ACCENT = r"(?:\\(?:wide)?|\b)(hat|bar|tilde)"


def _matrix(found: re.Match[str]) -> str:
    return "[[" + found[1].replace("&", ",").replace("\\\\", "],[") + "]]"


_BEFORE_ASCII = [
    (r"#.*|\$|\b(?:np|numpy|math|sp|sympy)\.(?:array|linalg\.|(?=[A-Za-z]))", ""),
    ("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁱⁿᵃ-ᵡᶜᶠᶻʰ-ʸˡˢˣᴬ-ᵂ]+", r"^(\g<0>)"),
    ("[₀-₉₊₋ₐ-ₜᵢ-ᵪⱼ]+", r"_{\g<0>}"),
    ("[¼-¾⅓⅔]", r"(\g<0>)"),
    ("ℓ", r"\\ell{}"),
    ("𝟙", "indicator"),
    ("∆", "Δ"),
]
# \0 parts two tokens without being a space.
_IN_ASCII = [
    (r"\\begin\{[pb]matrix\}(.*?)\\end\{[pb]matrix\}", _matrix),
    (r"\\(?:left|right|[bB]igg?[lr]?|limits|displaystyle)(?![a-z])|\\!|\{\}|&|\\\\\s*$", "\0"),
    (r"\\[,;: ]|\\q?quad", " "),
    (r"\\math(?:bf|bb)\{1\}|\b1(?=\0*[\[{][^\]}]*[<>=])", "indicator"),
    (_FONT + r"\s*(?:\{([^{}]*)\})?", lambda found: f"\0{found[1] or ''}\0"),
    (r"(?<!log)_\{?(\d)(\d)\b\}?", r"_{\1,\2}"),
    (r"\\overline", r"\\bar"),
    (_ACCENT + r"[{(]\0*(\\?[^\W_]+)\0*(_[^{}()]+)?[})]", "\0\\2\0\\1\0\\3"),
    (r"\\(hat|bar|tilde) *(\\[A-Za-z]+|\w)", "\0\\2\0\\1\0"),
    (r"(?<![_^])\{([\0 ]*\\?\w+\0*)\}(?=_)", "\0\\1\0"),
    (f"[{''.join(_ACCENTS)}]", lambda found: f"\0{_ACCENTS[found[0]]}\0"),
    (r"[_-](hat|bar|tilde|star)|(?<=\w) (hat|bar|tilde|star)\b", "\0\\1\\2\0"),
    (r"\^(?:\*|\{\*\}|\\star|\\ast)", "\0star\0"),
    (r"(?<=log)(2|10)(?=\(| [\w(])", r"_\1"),
    (r"(frac) *(\d)(\d)", r"\1{\2}{\3}"),
    (r"(?<=\w\[\w)\]\[", ","),
    (r" for (\w) in range\((?:1, *)?(\w+)(?: *\+ *1)?\)", r", \1"),  # Python's sum over all
    (
        r" (?:for|over) (?=\w\b)(\w)(?: in |(?= *[=)]))",
        lambda m: f", {m[1]}" + "=" * ("in " in m[0]),
    ),
    (r"\b(?:from|of)\b", " "),
    (  # p_1 + ... + p_K
        r"(\S{1,20})_1(\S{0,20}) \+ (?:\1_2\2 \+ )?(?:\.\.\.|\\[lc]?dots) \+ \1_(\w)\2",
        r"(∑_{ζ=1}^\3 \1_ζ\2)",
    ),
    (r"\.T\b", "^T"),
    (r"\\([{}])", r"\1"),
    (r"[.,;\s\0]+$", ""),
]


class Token(NamedTuple):
    text: str
    spaced: bool  # whether a space came before it
    word: str  # what the reader typed, from the start of its word to the end


def tokens(text: str, words: Collection[str]) -> list[Token]:
    """A run of letters falls into the longest ``words`` that it holds, and single letters.

    Examples
    --------
    >>> print(*(token.text for token in tokens(r"2np log \\bar{y}_i²", ["log"])))
    2 n p log y bar _ i ^ ( 2 )
    """
    if len(text) > _LONGEST:
        raise FormulaError(f"That is too long: a line may have at most {_LONGEST} characters.")
    for old, new in _BEFORE_ASCII:
        text = re.sub(old, new, text)
    text = in_ascii(unicodedata.normalize("NFKD", text.replace("≠", "!=").replace("″", "''")))
    for pattern, replacement in _IN_ASCII:
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    known = sorted([*words, *_MEANINGS], key=len, reverse=True)
    pattern = "|".join([r"\\[A-Za-z]+", r"§\d", *map(re.escape, known), NUMBER, r"[^\s\0]"])
    runs = {at: run[0] for run in re.finditer(r"\w+", text) for at in range(*run.span())}
    found = []
    for match in re.finditer(rf"([\s\0]*)({pattern})", text):
        typed = match[2]
        bare = typed.removeprefix("\\") or typed
        meaning = _MEANINGS.get(typed) or _MEANINGS.get(bare) or GREEK.get(bare, bare)
        found.append(Token(meaning, bool(match[1].strip("\0")), runs.get(match.start(2), typed)))
    return found
