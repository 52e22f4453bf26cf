"""Scripts, OWL templates, style sheets and their bundles."""

import posixpath
import re
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.likeness import likeness, nearest, respellings
from teliti_agent.fixing.repair import CERTAIN, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.client import matching, static_files


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _bundle(site: Site, file: str) -> list[Edit]:
    """List a file after another asset of the module's that is in the back end."""
    manifest, own = site.subject.sources.manifest, f"{site.subject.name}/"
    assets = site.subject.addon.manifest.get("assets")
    listed = assets.get("web.assets_backend", []) if isinstance(assets, dict) else []
    for path in (each for each in reversed(listed) if isinstance(each, str) and each.startswith(own)):
        if found := re.search(rb"""['"]%s['"]""" % re.escape(path.encode()), manifest.content):
            gap = (
                f"\n{manifest.indent(found.start())}"
                if manifest.line(manifest.line_at(found.start())).strip().strip(",'\"") == path
                else " "
            )
            return manifest.edit(found.end(), found.end(), f",{gap}{code.quoted(manifest, own + file)}")
    return []


@mends("template-unknown js-import", r"(static/[\w/.-]+\.\w+) (?:in the manifest's assets|is in no bundle)")
def not_in_a_bundle(site: Site, file: str) -> Iterator[Repair]:
    yield repair(f"Add {file} to the assets", SURE, _bundle(site, file))


@mends("template-unknown", r"There is no OWL template ([\w.]+)\.")
def owl_template(site: Site, name: str) -> Iterator[Repair]:
    yield from nearest(site, name, (each["name"] for each in site.subject.addon.templates), [site.subject.name])


@mends("asset-missing", r"(?:no asset |^)([\w/.*-]+/[\w.*-]*[\w*])")
def misnamed_asset(site: Site, path: str) -> Iterator[Repair]:
    own, files = site.subject.name, static_files(site.subject.path)
    if (
        (inside := path[path.find("static/") :]) != path.removeprefix(f"{own}/") and any(matching(files, inside))
    ) or path == inside:
        yield respelling(site, path, f"{own}/{inside}", SURE)
    same_kind = (
        each for each in files if each.endswith(posixpath.splitext(path)[1]) and each.encode() not in site.text.content
    )
    yield from respellings(site, path, {f"{own}/{each}": likeness(_stem(path), _stem(each)) for each in same_kind})


@mends("bundle-unknown", r"no bundle ([\w.]+), ")
def misnamed_bundle(site: Site, name: str) -> Iterator[Repair]:
    if "web.assets_backend" not in site.subject.addon.manifest.get("assets", {}):
        yield from nearest(site, name, ["web.assets_backend", "web.assets_frontend"])
        if name == "web.assets_qweb":
            yield respelling(site, name, "web.assets_backend", CERTAIN)


@mends("js-import", r"no JavaScript module '@(\w+)/([\w/]+)'")
def moved_script(site: Site, addon: str, path: str) -> Iterator[Repair]:
    """The trial shows which of them exports what is imported."""
    if found := site.subject.scope.addons.get(addon):
        scripts = (
            each[len("static/src/") : -3] for each in static_files(found.path) if re.match(r"static/src/.*\.js$", each)
        )
        yield from respellings(
            site, f"@{addon}/{path}", {f"@{addon}/{each}": likeness(_stem(path), _stem(each)) for each in scripts}
        )


@mends("js-unregistered", r"registers the .* '([\w.-]+)'")
def unregistered(site: Site, name: str) -> Iterator[Repair]:
    for file in (
        each for each in static_files(site.subject.path) if each.startswith("static/src/") and each.endswith(".js")
    ):
        text = site.subject.sources.text(file).content.decode(errors="replace")
        if name in (keys := re.findall(r"""\)\s*\.add\(\s*['"]([\w.-]+)""", text)):
            yield repair(f"Add {file} to the assets", SURE, _bundle(site, file))
        yield from nearest(site, name, keys, [site.subject.name])


@mends("owl-directive", r'Add t-key="(\w+)"')
def key_of_a_loop(site: Site, key: str) -> Iterator[Repair]:
    for node in (each for each in site.elements if "t-foreach" in each.attrib):
        yield repair(f"Key the loop by {key}", SURE, site.set_attribute(node, "t-key", key))
