import pytest

from constitution_hook.errors import ConstitutionError
from constitution_hook.generators.base import group_translations
from constitution_hook.generators.detect import detect_site, output_folder
from constitution_hook.settings import SiteSettings


@pytest.mark.parametrize(
    ("name", "text", "generator", "output"),
    [
        ("hugo.yaml", "publishDir: out", "hugo", "out"),
        ("config.toml", 'baseURL = "/"', "hugo", "public"),
        ("config/_default/hugo.toml", 'publishdir = "out"', "hugo", "out"),
        ("_config.yml", "\ufeffdestination: out\r\n", "jekyll", "out"),
        ("mkdocs.yml", "site_dir: !ENV [UNSET, out]\nx: !!python/name:a.b", "mkdocs", "out"),
        ("web/mkdocs.yml", "", "mkdocs", "web/site"),
        ("pelicanconf.py", "OUTPUT_PATH = 'out/'", "pelican", "out"),
        (".eleventy.js", '// output: "old"\nreturn {dir: {output: "out"}}', "eleventy", "out"),
        ("astro.config.ts", "outDir: './out'", "astro", "out"),
        ("docusaurus.config.ts", "", "docusaurus", "build"),
    ],
)
def test_a_generator_and_its_output_are_found(repo, name, text, generator, output):
    repo.write(name, text)
    site = detect_site(str(repo.path), SiteSettings())
    assert (site.generator, site.output) == (generator, str(repo.path / output))
    assert output_folder(str(repo.path), SiteSettings()) == site.output


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["config.toml"], "no site generator"), (["a/hugo.toml", "b/mkdocs.yml"], "several sites")],
)
def test_no_site_or_several_is_an_error(repo, names, cause):
    for name in names:
        repo.write(name, "")
    with pytest.raises(ConstitutionError, match=cause):
        detect_site(str(repo.path), SiteSettings())


def test_posts_in_one_language_are_never_translations(repo):
    repo.write("_config.yml", "")
    for name in ("a.md", "b.md", "tr/a.md"):
        repo.write(name, "---\nref: shared\n---\n")
    groups = group_translations(detect_site(str(repo.path), SiteSettings()).program.sources(()))
    assert [[source.path for source in group] for group in groups] == [
        [repo.path / "a.md", repo.path / "tr/a.md"],
        [repo.path / "b.md"],
    ]


def test_the_authors_pairing_overrides_the_file_name(repo):
    repo.write("hugo.toml", "")
    for name, key in (("a.md", "one"), ("a.tr.md", "two"), ("b.tr.md", "one")):
        repo.write(f"content/{name}", f"---\ntranslationKey: {key}\n---\n")
    groups = group_translations(detect_site(str(repo.path), SiteSettings()).program.sources(()))
    assert [[source.path.name for source in group] for group in groups] == [["a.md", "b.tr.md"], ["a.tr.md"]]


@pytest.mark.parametrize("marker", ["_config.yml", "mkdocs.yml", "eleventy.config.js"])
@pytest.mark.parametrize(
    ("names", "pairs"),
    [
        ("it/setup hr/setup", []),
        ("setup it/setup it/vpn it/laptops", []),
        ("setup vpn it/setup it/vpn it/roma", ["setup it/setup", "vpn it/vpn"]),
        ("en/setup it/setup it/roma it/pasta", ["en/setup it/setup"]),
    ],
)
def test_a_section_named_like_a_language_holds_no_translations(repo, marker, names, pairs):
    repo.write(marker, "")
    content = repo.path / ("docs" if marker == "mkdocs.yml" else "")
    for name in names.split():
        repo.write(content / f"{name}.md", "---\ntitle: A\n---\n")
    groups = group_translations(detect_site(str(repo.path), SiteSettings()).program.sources(()))
    found = [[one.path.relative_to(content).as_posix().removesuffix(".md") for one in g] for g in groups]
    assert sorted(" ".join(group) for group in found if len(group) > 1) == pairs
