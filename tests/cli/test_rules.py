"""Rules through the command: check, --fix, --diff and stats."""

import os

import pytest

RULES = """\
rules:
  - name: no-cats
    severity: high
    must: {not_contains_regex: '\\b(?:cat|blue)\\b'}
    explanation: "Found {match}."
    fix: {replace_regex: {pattern: '\\b(?:cat|blue)\\b', replacement: dog}}
  - name: short
    severity: low
    applies_when: {contains_regex: long}
    must: {max_words: 3}
"""


@pytest.fixture
def site(repo):
    repo.deny("Blue Heron")
    repo.write("rules.yml", RULES)
    return repo


def test_only_high_blocks_and_all_statuses_are_listed(site):
    site.write("a.md", "A long, long, long post.")
    result = site.run("check", "a.md", "--format", "json")
    assert (result.code, [one["status"] for one in result.json["results"]]) == (0, ["pass", "violation"])
    assert site.run("check", "a.md", "--fail-on", "low").code == 1


def test_rules_skip_what_is_not_content(site):
    for name in ("run.py", "hugo.toml", "requirements.txt", "post.md", "notes.txt"):
        site.write(name, "cat")
    findings = site.run("check", ".", "--format", "json").json["findings"]
    assert [one["path"] for one in findings] == ["notes.txt", "post.md"]


def test_a_pure_ban_reaches_messages_and_pages(site):
    site.write("MESSAGE", "Add a cat")
    site.write("public/index.html", "<p>A c&#97;t")
    assert (site.run("check-message", "MESSAGE").code, site.run("check-site", "public").code) == (1, 1)


@pytest.mark.parametrize(
    "header",
    [
        "---\nconstitution_waive: [no-cats, denylist]\n---\n",
        '+++\n[params]\nconstitution_waive = ["no-cats"]\n+++\n',
        "Title: A\nConstitution_Waive: short, no-cats\n\n",
    ],
)
def test_a_waiver_excuses_a_rule_and_never_a_name(site, header):
    site.write("a.md", header + "A cat and Blue Heron")
    findings = site.run("check", "--fix", "a.md", "--format", "json").json["findings"]
    assert [one["rule"] for one in findings] == ["denylist"]
    assert "A cat" in site.read("a.md")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_fix_keeps_every_other_byte(site, encoding):
    text = "---\r\ntitle: 'cat'  # ş\r\n---\r\n\r\nA cat. \r\n"
    path = site.write("a.md", text.encode(encoding))
    mode = os.stat(path).st_mode
    first = site.run("check", "--fix", "a.md", "--format", "json")
    assert path.read_bytes() == text.replace("cat", "dog").encode(encoding)
    [fix] = first.json["fixes"]
    assert (first.code, fix["verdict"], len(fix["draft_violations"])) == (1, "accepted", 2)
    assert [(change["op"], change["line"]) for change in fix["changes"]] == [("edit", 2), ("edit", 5)]
    assert (site.run("check", "--fix", "a.md").code, os.stat(path).st_mode) == (0, mode)
    assert sorted(os.listdir(site.path)) == [".git", "a.md", "denylist.local.txt", "rules.yml"]


def test_diff_changes_nothing(site):
    site.write("a.md", "A cat\n")
    for result in (site.run("check", "--diff", "a.md"), site.run("check", "--diff", "-", stdin="A cat\n")):
        assert (result.code, "-A cat\n+A dog\n" in result.out) == (1, True)
    assert site.read("a.md") == "A cat\n"


def test_fix_staged_edits_the_working_file_only(site):
    site.write("a.md", "A cat\n")
    site.git("add", "a.md")
    assert site.run("check", "--fix", "--staged").code == 1
    assert (site.read("a.md"), site.git("show", ":a.md")) == ("A dog\n", "A cat")


@pytest.mark.parametrize("output", ["text", "json"])
def test_a_listed_name_is_neither_rewritten_nor_shown_in_part(site, output):
    site.write("a.md", "A cat at Blue\nHeron.\n")
    result = site.run("check", "--fix", "a.md", "--format", output)
    assert site.read("a.md") == "A dog at Blue\nHeron.\n"
    assert (result.code, "escalated" in result.out, "Found [denylist:1]." in result.out) == (1, True, True)
    assert "Blue" not in result.text and "Heron" not in result.text


def test_a_fix_never_writes_a_listed_name(site):
    site.deny("Top Dog")
    site.write("a.md", "Top cat")
    assert (site.run("check", "--fix", "a.md").code, site.read("a.md")) == (1, "Top cat")


def test_a_public_log_shows_no_lines_around_a_name(site):
    site.write("a.md", "Our client Blue Heron\n\nA cat\n")
    result = site.run("check", "--diff", "a.md", "--format", "json", env={"CI": "true"})
    assert (result.json["fixes"][0]["verdict"], "client" in result.text) == ("escalated", False)


def test_a_runaway_regex_is_an_error_once_for_all_files(site):
    site.write("rules.yml", "- {name: slow, severity: low, must: {contains_regex: '^(a|aa|a{3})+$'}}")
    for index in range(50):
        site.write(f"posts/{index}.md", "a" * 80 + "!")
    result = site.run("check", "posts")
    assert (result.code, "rule 'slow': a regex ran out of time on posts/0.md" in result.err) == (2, True)


def test_stats(site):
    for name, text in {"a.en.md": "cat cat", "b.en.md": "dog", "a.tr.md": "kedi", "run.py": "cat"}.items():
        site.write(f"content/{name}", text)
    result = site.run("stats", "content", "--format", "json")
    cats, short = result.json["stats"]
    assert (result.code, cats["applied"], cats["fired"], short["rate"]) == (0, 3, 1, None)
    assert cats["languages"]["en"] == {"documents": 2, "applied": 2, "fired": 1, "rate": 0.5}
    assert "50.0%  ██████████\n" in site.run("stats", "content").out
    assert site.run("stats", "content/run.py").code == 2


def test_a_waiver_carries_over_to_the_built_site(site):
    def blocked():
        return [one["path"] for one in site.run("check-site", "public", "--format", "json").json["findings"]]

    site.write("a.md", "---\ntitle: It's A\nconstitution_waive: no-cats\n---\nA cat")
    site.write("public/a.html", "<title>It&rsquo;s A | Site</title><p>A cat")
    site.write("public/list.html", "<title>Site</title><p>A c&#97;t")
    site.write("public/theme.html", "<title>It's A too</title><p>Blue")
    assert blocked() == ["public/theme.html"]
    site.write("b.md", "Another cat")
    assert blocked() == ["public/list.html", "public/theme.html"]


def test_templates_are_code(site):
    templates = ["layouts/index.html", "site/_includes/a.html", "themes/t/b.html", "archetypes/default.md"]
    posts = ["content/templates/a.html", "docs/themes/a.md"]
    for name in (*templates, *posts):
        site.write(name, "{{ .cat }}")
    assert site.run("check", "--fix", ".").code == 1
    assert [name for name in (*templates, *posts) if "dog" in site.read(name)] == posts


def test_a_diff_of_standard_input(site):
    report = site.run("check", "--diff", "-", "--format", "json", stdin="A cat\n").json
    assert {one["path"] for key in ("findings", "results", "fixes") for one in report[key]} == {"-"}


def test_a_built_site_is_judged_from_a_folder_with_no_sources(site, tmp_path_factory):
    page = site.write("public/index.html", "<p>A cat.</p>")
    flags = ("--rules", site.path / "rules.yml", "--no-denylist")
    result = site.run("check-site", page.parent, *flags, cwd=tmp_path_factory.mktemp("empty"))
    assert result.code == 1 and "Found cat." in result.out
