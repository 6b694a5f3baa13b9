"""Give a section the anchors written above its heading, as ``<a id="name"></a>``.

JupyterLab, GitHub and Sphinx each make another anchor from a heading's words. A written one is the
same in all three, and outlives a change of wording. So does a link whose text begins with §, which
shows the heading that it leads to.
"""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform

ANCHOR = r'<a id="([\w-]+)"></a>'


class _ExplicitAnchors(SphinxTransform):
    default_priority = 200  # before MyST resolves links

    def apply(self, **kwargs: Any) -> None:
        names: list[str] = []
        for node in list(self.document.findall(nodes.Element)):
            if isinstance(node, nodes.paragraph) and re.fullmatch(
                rf"({ANCHOR}\s*)+", node.astext()
            ):
                names += re.findall(ANCHOR, node.astext())
                node.parent.remove(node)
            elif isinstance(node, nodes.section) and names:
                node["ids"] = names
                slugs = self.env.metadata[self.env.docname]["myst_slugs"]
                slugs.pop(node.get("slug"), None)
                for name in names:
                    self.document.ids[name] = node
                    slugs[name] = (node.line, name, node[0].astext())
                self.document.myst_slugs = slugs
                names = []


def _titled_links(page: nodes.document) -> list[addnodes.pending_xref]:
    links = page.findall(addnodes.pending_xref)
    return [link for link in links if link["refdomain"] == "doc" and link.astext().startswith("§")]


def _follow_headings(app: Sphinx, page: nodes.document) -> None:
    for link in _titled_links(page):
        app.env.note_dependency(str(app.env.doc2path(link["reftarget"])))


class _HeadingsAsTitles(SphinxPostTransform):
    """MyST does this for a link with no text, but GitHub shows nothing of such a link."""

    default_priority = 8  # before MyST resolves links

    def run(self, **kwargs: Any) -> None:
        for link in _titled_links(self.document):
            anchor = f"#{link['reftargetid']}" if link["reftargetid"] else ""
            for entry in self.env.tocs[link["reftarget"]].findall(nodes.reference):
                if entry["anchorname"] == anchor:
                    link[0][:] = entry.deepcopy().children


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_transform(_ExplicitAnchors)
    app.add_post_transform(_HeadingsAsTitles)
    app.connect("doctree-read", _follow_headings)
    return {"parallel_read_safe": True}
