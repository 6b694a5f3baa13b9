"""What a release shows to its users, as lines of text. It runs on every release."""

import ast
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import mini_ml
import mini_ml.course
import mini_ml.plain


def _call(item):
    """Its arguments and their defaults, without annotations."""
    try:
        parameters = inspect.signature(item).parameters.values()
    except (TypeError, ValueError):
        return ""
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def names():
    """Each documented name and each public member of a class, with its arguments."""
    found = {}
    for package in (mini_ml, mini_ml.course, mini_ml.plain, mini_ml.datasets):
        own = [k for k, v in vars(package).items() if k[0] != "_" and callable(v)]
        for name in getattr(package, "__all__", own):
            item = getattr(package, name)
            if not getattr(item, "__module__", "").startswith("mini_ml"):
                continue
            found[f"{package.__name__}.{name}"] = _call(item)
            members = dir(item) if inspect.isclass(item) else []
            inherited = {*dir(Exception), *dir(tuple)}
            for member in (m for m in members if m[0] != "_" and m not in inherited):
                found[f"{package.__name__}.{name}.{member}"] = _call(getattr(item, member, None))
            home = ".".join(item.__module__.split(".")[: 2 + (package is mini_ml.plain)])
            if package in (mini_ml, mini_ml.plain) and "._" not in home:  # as listings name it
                assert getattr(import_module(home), name) is item
                found[f"{home}.{name}"] = ""
    return found


def addresses(site):
    """For each page of a built site, its anchors."""
    found = {}
    for path in sorted(site.glob("book/**/*.html")):
        article = path.read_text("utf-8").partition('<article class="bd-article"')[2]
        ids = re.findall(r'<(?:section|span|div|dt|a) [^<>]*?\bid="(.+?)"', article)
        own = [name for name in ids if not re.fullmatch(r"id\d+|pst-.*", name)]
        found[path.relative_to(site).as_posix()] = own
    return found


def live_cells(html):
    """The cells of a built page that can run."""
    return list(map(json.loads, re.findall(r'>(\{"id": .*?)</script>', html)))


def exercises(site):
    """For each id of a saved answer, its page and any expression that is marked."""
    found = {}
    for path in sorted(site.glob("book/**/*.html")):
        html = path.read_text("utf-8")
        found |= {key: ["derivation"] for key in re.findall(r'class="offer" id="(.+?)"', html)}
        for cell in live_cells(html):
            found[cell["id"]] = [path.stem]
            if cell["marked"]:
                answer = re.search(r'check_answer\(\s*".*?",(.*)\)', cell["source"], re.S)[1]
                found[cell["id"]] = [path.stem, "".join(answer.split())]
    return found


def playground(site):
    """The words of a link to the playground: the sets, and each model's settings and values."""
    catalogue = json.loads((site / "_static/page/playground.json").read_text("utf-8"))
    found = {"points": list(catalogue["sets"])}
    for name, model in catalogue["models"].items():
        found[name] = [f"{s['name']}={value}" for s in model["settings"] for value in s["values"]]
        found[name] += [f"default-{s['name']}={s['default']}" for s in model["settings"]]
        found[name] += [f"my-{name}"] * bool(model["lab"])
    return found


OF_THE_SITE = [addresses, exercises, playground]


def released(name):
    """The recorded lines of one of the lists."""
    return Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()


def accepts_the_same_calls(now, then):
    """Whether every call that suited the old arguments means the same with the new."""
    if not (now and then):
        return not then

    def read(call):
        found = ast.parse(f"def f{call}: ...".replace("<factory>", "...")).body[0].args
        ordered = [argument.arg for argument in found.posonlyargs + found.args]
        every = ordered + [argument.arg for argument in found.kwonlyargs]
        defaults = [None] * (len(ordered) - len(found.defaults)) + found.defaults
        defaults = [value and ast.unparse(value) for value in defaults + found.kw_defaults]
        stars = {star: "any" for star in ("vararg", "kwarg") if getattr(found, star)}
        return ordered, dict(zip(every, defaults, strict=True)) | stars

    (order, defaults), (old_order, old) = read(now), read(then)
    return (
        order[: len(old_order)] == old_order
        and all(key in defaults and old[key] in (None, defaults[key]) for key in old)
        and all(defaults[key] is not None for key in defaults.keys() - old.keys())
    )
