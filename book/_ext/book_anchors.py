"""Give a section the anchors written above its heading, as ``<a id="name"></a>``.

JupyterLab, GitHub and Sphinx each make another anchor from a heading's words. A written one is the
same in all three, and outlives a change of wording.
"""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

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


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_transform(_ExplicitAnchors)
    return {"parallel_read_safe": True}
