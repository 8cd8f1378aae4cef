"""Which posts a rollback takes down, and which it leaves up."""

import pytest

from tests.rollback.sites import NAME, Site, snapshot, spells_name

ALPHA = [f"content/posts/alpha{code}.md" for code in (".ja", "", ".tr")]
BETA = [f"content/posts/beta/index{code}.md" for code in (".ja", "", ".tr")]
GAMMA = [f"content/posts/{name}.md" for name in ("ekmek.tr", "gamma", "pan.ja")]
DELTA = "content/posts/delta.md"


def withdrawn(site, *options, host=None):
    before = site.publish()
    result = site.roll_back(*options, host=host)
    assert result.code == 1, result.text
    return site.changed(before), result


def test_a_clean_site_is_left_alone(hugo, deploys):
    hugo.publish()
    before = snapshot(hugo.path)
    assert hugo.roll_back(host=deploys).code == 0
    assert snapshot(hugo.path) == before and deploys.posts == []


@pytest.mark.parametrize("layout", ["layouts/single.html", "layouts/list.html"])
def test_a_hit_in_the_theme_drafts_nothing(hugo, deploys, layout):
    hugo.append(layout, f"<footer>{NAME}</footer>")
    hugo.replace(ALPHA[1], "tags:", f"# thanks to {NAME}\ntags:")
    changed, result = withdrawn(hugo, host=deploys)
    assert changed == [] and f"Mend {layout}" in result.text and deploys.posts == []


def test_a_theme_hit_keeps_the_trigger_back_until_it_is_mended(hugo, deploys):
    hugo.append("layouts/single.html", f"<footer>{NAME}</footer>")
    hugo.append(GAMMA[1], f"{NAME} baked it.\n")
    changed, _ = withdrawn(hugo, host=deploys)
    assert changed == GAMMA and hugo.pushed() == hugo.head()
    assert hugo.run("redeploy", env=deploys.hook_env).code == 1 and deploys.posts == []
    hugo.replace("layouts/single.html", NAME, "")
    hugo.publish()
    assert hugo.run("redeploy", env=deploys.hook_env).code == 0 and len(deploys.posts) == 1


def test_a_hit_through_a_shortcode_drafts_the_post_that_shows_it(hugo):
    hugo.write("layouts/shortcodes/client.html", NAME)
    hugo.append(BETA[2], "{{< client >}}\n")
    hugo.append("layouts/single.html", "{{ with .PrevInSection }}<aside>{{ .Summary }}</aside>{{ end }}")
    hugo.replace(DELTA, "date:", f"private: {NAME}\ndate:")
    assert withdrawn(hugo)[0] == BETA and hugo.leaks() == []


def test_a_key_that_only_lists_show_drafts_its_post(hugo):
    hugo.append("layouts/list.html", "{{ range site.RegularPages }}{{ .Params.client }}{{ end }}")
    hugo.replace(DELTA, "date:", f"client: {NAME}\ndate:")
    assert withdrawn(hugo)[0] == [DELTA] and hugo.leaks() == []


def test_a_bundle_goes_with_its_leaking_file(hugo):
    hugo.write("content/posts/beta/plan.txt", f"For {NAME}.\n")
    assert withdrawn(hugo)[0] == BETA and hugo.leaks() == []


@pytest.mark.parametrize(("name", "text"), [("notes.txt", NAME), ("blue-heron.txt", "Notes")])
def test_a_leaking_attachment_goes_offline_with_its_only_user(hugo, name, text):
    hugo.write(f"static/files/{name}", f"{text} and more\n")
    hugo.append(DELTA, f"[Notes](/files/{name})\n")
    changed, _ = withdrawn(hugo)
    assert changed[1:] == [DELTA, f"static/files/{name}"] and "heron" not in changed[0] and hugo.leaks() == []
    assert hugo.run("restore", DELTA).code == 1
    hugo.deny("Grey Egret")
    assert hugo.run("restore", DELTA).code == 0 and hugo.git("diff", "HEAD~2") == ""


def test_a_shared_attachment_is_named_and_drafts_nothing(hugo):
    hugo.write("static/notes.txt", f"For {NAME}.\n")
    for post in (DELTA, BETA[1]):
        hugo.append(post, "[Notes](/notes.txt)\n")
    changed, result = withdrawn(hugo)
    assert changed == [] and "Mend static/notes.txt" in result.text


def test_hugo_content_folders(hugo):
    for code in ("en", "tr", "ja"):
        hugo.replace(
            "hugo.toml", f"[languages.{code}]\n", f'[languages.{code}]\ncontentDir = "text/in-{code}"\n'
        )
        hugo.write(
            f"text/in-{code}/one.md", f"---\ntitle: One\nDraft: false\n---\n{NAME if code == 'ja' else ''}\n"
        )
        hugo.write(f"text/in-{code}/two.md", "---\ntitle: Two\n---\nFine.\n")
    assert (
        withdrawn(hugo)[0] == [f"text/in-{code}/one.md" for code in ("en", "ja", "tr")] and hugo.leaks() == []
    )


def test_an_edit_that_does_not_unpublish_is_dropped(hugo, deploys):
    hugo.replace("hugo.toml", "title =", "buildDrafts = true\ntitle =")
    hugo.append(GAMMA[1], NAME)
    changed, result = withdrawn(hugo, host=deploys)
    assert changed == [] and hugo.status() == "" and "still published" in result.text and deploys.posts == []


def test_stale_output_is_cleaned_without_a_draft(leaking, deploys):
    leaking.replace(ALPHA[2], NAME, "Biri")
    leaking.write("public/old/index.html", f"<p>{NAME}")
    before = leaking.publish(build=False)
    assert leaking.roll_back(host=deploys).code == 1
    assert leaking.leaks() == [] and leaking.head() == before and not (leaking.output / "old").exists()
    assert any(
        name.endswith("old/index.html") for name in snapshot(leaking.path / ".git/constitution/output")
    )


def test_files_that_the_draft_does_not_change_are_not_replaced(leaking):
    leaking.append("public/posts/gamma/index.html", "<!-- indexed -->")
    leaking.write("public/.git/notes", NAME)
    assert "checkout" in leaking.roll_back().text
    assert "indexed" in leaking.read("public/posts/gamma/index.html") and leaking.read("public/.git/notes")


def test_too_many_posts_stop_the_rollback(leaking):
    leaking.append(GAMMA[1], NAME)
    before = leaking.publish()
    result = leaking.roll_back("--max-posts", "1")
    assert result.code == 2 and "--max-posts 2" in result.text and leaking.head() == before
    assert leaking.roll_back("--max-posts", "2").code == 1 and leaking.leaks() == []


RULE = "rules:\n- {{name: no-tbd, severity: {}, must: {{not_contains_regex: tbdx}}, explanation: No.}}\n"


@pytest.mark.parametrize(
    ("severity", "header", "expected"),
    [("high", "", [DELTA]), ("medium", "", []), ("high", "constitution_waive: [no-tbd]\n", [])],
)
def test_only_high_rules_that_are_not_waived_draft(hugo, severity, header, expected):
    hugo.write("rules.yml", "version: 1\n" + RULE.format(severity))
    hugo.write(DELTA, f"---\ntitle: List\n{header}---\nStill tbdx.\n")
    before = hugo.publish()
    assert hugo.roll_back("--fail-on", "medium").code != 2
    assert hugo.changed(before) == expected


def test_a_title_in_every_pages_navigation_drafts_one_post(mkdocs):
    mkdocs.replace("docs/posts/beta.md", "Garden notes", NAME)
    mkdocs.append("mkdocs.yml", "exclude_docs: old.md  # mine\n")
    assert withdrawn(mkdocs)[0] == ["mkdocs.yml"]
    assert mkdocs.leaks() == [] == mkdocs.pages("beta") and len(mkdocs.pages("posts")) == 9


def test_the_nav_entry_goes_and_comes_back(mkdocs):
    nav = f"nav:\n  - index.md\n  - Clients:\n      - {NAME}: posts/beta.md\n  - Walk: posts/alpha.md\n"
    mkdocs.write("mkdocs.yml", f"site_name: Tiny\n{nav}".replace("\n", "\r\n"))
    mkdocs.append("docs/posts/beta.md", f"{NAME}\n")
    assert withdrawn(mkdocs)[0] == ["mkdocs.yml"] and mkdocs.leaks() == []
    assert "Clients" not in mkdocs.read("mkdocs.yml") and "Walk" in mkdocs.read("mkdocs.yml")
    mkdocs.deny("Grey Egret")
    assert mkdocs.run("restore", "docs/posts/beta.md").code == 0 and mkdocs.git("diff", "HEAD~2") == ""


def test_a_name_only_in_the_nav_entry_drafts_nothing(mkdocs):
    mkdocs.write("mkdocs.yml", f"site_name: Tiny\nnav:\n  - index.md\n  - {NAME}: posts/beta.md\n")
    changed, result = withdrawn(mkdocs)
    assert changed == [] and "Mend mkdocs.yml" in result.text


def test_a_material_blog_post_takes_its_title_slug_and_attachment(mkdocs):
    mkdocs.write(
        "mkdocs.yml", "site_name: Tiny\ntheme: {name: material, font: false}\nplugins: [search, blog]\n"
    )
    mkdocs.write("docs/blog/index.md", "# Blog\n")
    post = "---\ndate: 2024-01-01\n---\n# {}\n\n{}\n"
    mkdocs.write("docs/blog/posts/one/index.md", post.format(f"{NAME} launch", "[Plan](plan.txt)"))
    mkdocs.write("docs/blog/posts/one/plan.txt", f"For {NAME}.\n")
    mkdocs.write("docs/blog/posts/two.md", post.format("Second", "See [it](one/index.md)."))
    changed, result = withdrawn(mkdocs)
    assert mkdocs.leaks() == [] and mkdocs.pages("second"), result.text
    assert "docs/blog/posts/two.md" in changed


def test_jekyll_copying_the_denylist_blocks_and_drafts_nothing(tmp_path):
    site = Site.copy("jekyll", tmp_path)
    site.replace("_config.yml", "denylist.local.txt, ", "")
    changed, result = withdrawn(site)
    assert changed == [] and "`exclude:` in _config.yml" in result.text


def test_jekyll_pages_collections_and_raw_files(tmp_path):
    site = Site.copy("jekyll", tmp_path)
    site.append("_config.yml", "collections: {notes: {output: true}}\n")
    site.write("_notes/one.md", f"---\ntitle: One\nlang: en\nref: n\npublished: true\n---\n{NAME}\n")
    site.write("_notes/bir.md", "---\ntitle: Bir\nlang: tr\nref: n\n---\nTemiz.\n")
    site.write("about.md", f"---\ntitle: About\n---\n{NAME}\n")
    site.write("ja/about.md", "\ufeff---\ntitle: 概要\n---\nメモ\n")
    site.write("_includes/menu.html", '<a href="{% link about.md %}">About</a>\n')
    site.append("index.html", "{% include menu.html %}")
    changed, _ = withdrawn(site)
    assert changed[1:] == ["_includes/menu.html", "_notes/bir.md", "_notes/one.md", "about.md", "ja/about.md"]
    assert site.leaks() == [] == site.pages("about") and "ja/about.md" not in snapshot(site.output)


def test_pelican_pairs_by_slug_and_skips_a_published_draft(tmp_path):
    site = Site.copy("pelican", tmp_path)
    site.write("content/one.md", f"Title: One\nDate: 2024-02-01\nSlug: same\nStatus: draft\n\n{NAME}\n")
    site.write("content/bir.rst", "Bir\n###\n\n:date: 2024-02-01\n:slug: same\n:lang: tr\n\nTemiz.\n")
    assert withdrawn(site)[0] == ["content/bir.rst", "content/one.md"] and site.pages("same") == []
    site.deny("Grey Egret")
    assert site.run("restore", "content/bir.rst").code == 0 and site.git("diff", "HEAD~2") == ""


def test_a_plain_check_names_the_post_behind_each_repeat(leaking):
    findings = leaking.run("check-site", "--format", "json").json["findings"]
    assert len(findings) > 3 and {finding["source"] for finding in findings} == {ALPHA[2]}


def test_a_bundle_file_that_the_theme_names_still_belongs_to_its_post(hugo):
    hugo.append("layouts/single.html", '{{ with .Resources.Get "plan.txt" }}{{ .RelPermalink }}{{ end }}')
    hugo.write("content/posts/beta/plan.txt", f"For {NAME}.\n")
    assert withdrawn(hugo)[0] == BETA and hugo.leaks() == []


def test_an_attachment_of_two_guilty_posts_goes_with_them(hugo):
    hugo.write("static/my notes.txt", f"For {NAME}.\n")
    for post in (DELTA, BETA[1]):
        hugo.append(post, f"[{NAME}](/my%20notes.txt)\n")
    assert "static/my notes.txt" in withdrawn(hugo)[0] and hugo.leaks() == []


def test_a_name_in_a_tag_or_a_slug_drafts_its_post(hugo):
    hugo.replace(ALPHA[0], "[walks]", f"[{NAME}]")
    hugo.replace(BETA[2], "tags", 'slug = "blue-heron"\ntags')
    hugo.append(GAMMA[1], "[Garden](/tr/posts/blue-heron/)\n")
    assert withdrawn(hugo)[0] == [*ALPHA, *BETA, DELTA, GAMMA[1]] and hugo.leaks() == []
    assert hugo.pages("gamma")


def test_a_layout_that_shows_no_body_is_held_to_the_proof_too(hugo):
    hugo.write("layouts/single.html", "<title>{{ .Title }}</title>")
    hugo.write("layouts/home.json", "[]")
    hugo.replace("hugo.toml", "title =", 'buildDrafts = true\ndisableKinds = ["rss"]\ntitle =')
    hugo.write("layouts/list.html", "List")
    before = hugo.publish()
    assert hugo.run("rollback", DELTA).code == 2 and hugo.head() == before


def test_mkdocs_language_folders_an_inherited_list_and_a_snippet(mkdocs):
    for name, data in snapshot(mkdocs.path / "docs").items():
        stem, *code, _ = name.split(".")
        (mkdocs.path / "docs" / name).unlink()
        mkdocs.write(f"docs/{''.join(code) or 'en'}/{stem}.md", data)
    mkdocs.replace("mkdocs.yml", "suffix", "folder")
    mkdocs.append("mkdocs.yml", "INHERIT: base.yml\nstrict: true\nmarkdown_extensions: [pymdownx.snippets]\n")
    mkdocs.write("base.yml", "exclude_docs: |\n  client.md\n")
    mkdocs.write("docs/client.md", f"For {NAME}.\n")
    mkdocs.append("docs/ja/posts/alpha.md", '\n--8<-- "docs/client.md"\n')
    changed, result = withdrawn(mkdocs)
    assert changed == ["base.yml", "docs/en/posts/delta.md"], result.text
    assert mkdocs.leaks() == [] == mkdocs.pages("alpha") and len(mkdocs.pages("posts")) == 9


@pytest.mark.parametrize("holder", ["layouts/special.html", "layouts/partials/credit.html"])
def test_a_layout_that_one_post_uses_drafts_nothing(hugo, holder):
    hugo.write("layouts/partials/credit.html", "")
    hugo.write("layouts/special.html", hugo.read("layouts/single.html") + '{{ partial "credit.html" }}')
    hugo.append(holder, NAME)
    hugo.replace(DELTA, "date:", "layout: special\ndate:")
    changed, result = withdrawn(hugo)
    assert changed == [] and f"Mend {holder}" in result.text


def test_a_record_that_front_matter_picks_from_a_data_file_drafts_its_post(hugo):
    hugo.write("data/clients.yml", f"one: {NAME}\n")
    hugo.append("layouts/single.html", "{{ with .Params.client }}{{ index site.Data.clients . }}{{ end }}")
    hugo.replace(DELTA, "date:", "client: one\ndate:")
    assert withdrawn(hugo)[0] == [DELTA] and hugo.leaks() == []


def test_a_shortcode_drafts_its_callers_when_few_other_posts_are_left(leaking):
    leaking.write("layouts/shortcodes/client.html", f"For {NAME}")
    for post in (DELTA, GAMMA[1]):
        leaking.append(post, "{{< client >}}\n")
    assert withdrawn(leaking)[0] == sorted([*ALPHA, DELTA, *GAMMA]) and leaking.leaks() == []


def test_a_bundle_file_that_reads_like_the_denylist_drafts_its_post(hugo):
    hugo.write("content/posts/beta/plan.txt", hugo.read("denylist.local.txt"))
    assert withdrawn(hugo)[0] == BETA and hugo.leaks() == []


def test_sections_of_a_hugo_site_in_one_language_are_no_translations(hugo):
    hugo.write("hugo.toml", 'baseURL = "https://example.org/"\n')
    hugo.write("content/it/setup.org", f"#+TITLE: Laptops\n\n{NAME}\n")
    hugo.write("content/hr/setup.md", "---\ntitle: Contracts\n---\nFine.\n")
    assert withdrawn(hugo)[0] == ["content/it/setup.org"] and hugo.leaks() == []


def test_jekyll_pages_in_an_included_folder(tmp_path):
    site = Site.copy("jekyll", tmp_path)
    site.append("_config.yml", "include: [_pages]\n")
    site.write("_pages/about.md", f"---\ntitle: About\npermalink: /about/\n---\n{NAME}\n")
    assert withdrawn(site)[0] == ["_pages/about.md"] and site.leaks() == []


@pytest.mark.parametrize(("generator", "folder"), [("mkdocs", "docs/posts"), ("eleventy", "src/en/posts")])
def test_an_exclusion_made_without_a_denylist_spares_later_posts(tmp_path, generator, folder):
    site = Site.copy(generator, tmp_path)
    gone, later = ["blue-heron", "c++ 1", "青鷺"], ["blue-baron", "css-1", "c++ 2", "散歩"]
    for name in gone:
        site.write(f"{folder}/{name}.md", "Withdrawn text\n")
    before = site.publish()
    (site.path / "denylist.local.txt").unlink()
    assert site.run("rollback", *(f"{folder}/{name}.md" for name in gone)).code == 0
    assert not spells_name(site.git("show")) and len(site.changed(before)) == 1
    assert site.pages("blue-heron") == []
    for name in later:
        site.write(f"{folder}/{name}.md", "Fine\n")
    site.build()
    assert all(site.pages(name) for name in later) and "Withdrawn text" not in str(snapshot(site.output))


def test_a_post_in_an_old_encoding_is_drafted_with_its_bytes_kept(hugo):
    saved = f"---\ntitle: Café\n---\n{NAME} café\n".encode("cp1252")
    path = hugo.write("content/posts/old.md", saved)
    assert withdrawn(hugo)[0] == ["content/posts/old.md"] and hugo.leaks() == []
    assert path.read_bytes() == saved.replace(b"\n---", b"\ndraft: true\n---")


def test_a_post_that_includes_a_guilty_ones_file_goes_with_it(leaking):
    leaking.write("layouts/shortcodes/file.html", "{{ readFile (.Get 0) }}")
    leaking.append(GAMMA[1], f'{{{{< file "{ALPHA[2]}" >}}}}\n')
    assert withdrawn(leaking)[0] == sorted([*ALPHA, DELTA, *GAMMA]) and leaking.leaks() == []


def test_a_name_in_the_replaced_value_is_not_recorded(hugo):
    hugo.write(DELTA, f"---\ntitle: List\ndraft: until {NAME} signs\n---\n{NAME}\n")
    assert withdrawn(hugo)[0] == [DELTA] and not spells_name(str(snapshot(hugo.path / ".constitution")))


def test_a_section_folder_that_outlives_its_posts_is_named(hugo, deploys):
    hugo.write("content/blue-heron/one.md", "---\ntitle: One\n---\nFine.\n")
    assert "Mend content/[denylist:1], then" in withdrawn(hugo, host=deploys)[1].text and deploys.posts == []


@pytest.mark.parametrize(
    ("hook", "trigger"),
    [("image", "![A map](/map.png)"), ("codeblock", "```\nls\n```"), ("heading", "## More")],
)
def test_a_name_in_a_render_hook_drafts_no_post(hugo, hook, trigger):
    hugo.write(f"layouts/_markup/render-{hook}.html", '<p>{{ partial "credit.html" . }}</p>')
    hugo.write("layouts/_partials/credit.html", f"By {NAME}")
    hugo.append(DELTA, f"\n{trigger}\n")
    changed, result = withdrawn(hugo)
    assert changed == [] and "Mend layouts/_partials/credit.html" in result.text
