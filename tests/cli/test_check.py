import os
import signal
import subprocess

import pytest

from constitution_hook.cli import main
from constitution_hook.scan import workers
from constitution_hook.scan.files import scan_site
from constitution_hook.scan.guard import configure, locate

POST = "---\ntitle: Ekip\nclient: Zindra\n---\n\n![Ekip, Blue Heron ofisinde](team.jpg) [x](/zindra/)\n"
POSIX = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@pytest.fixture(autouse=True)
def names(repo):
    repo.deny("# clients", "Zindra", "Grünfelder", "Blue Heron")


def places(result):
    return [(f["path"], f["line"], f["column"], f["field"], f["entry"]) for f in result.json["findings"]]


def test_text_report_reads_like_a_compiler(repo):
    repo.write("content/launch.tr.md", "# Ekip\n\n![Ekip, Blue Heron ofisinde](team.jpg)\n")
    repo.write("content/other.ja.md", "こんにちは\n")
    result = repo.run("check", "content")
    assert (result.code, result.out) == (
        1,
        "content/launch.tr.md:3:9  high  denylist  alt text (tr)\n"
        "  ![Ekip, [denylist:4] ofisinde](team.jpg)\n"
        "1 blocking finding in 2 files (ja, tr)\n",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_positions_and_fields_do_not_depend_on_how_a_file_is_saved(repo, encoding, newline):
    repo.write("a.md", POST.replace("\n", newline).encode(encoding))
    repo.write("denylist.local.txt", "#\nZindra\n\nBlue Heron".replace("\n", newline).encode(encoding))
    assert places(repo.run("check", "a.md", "--format", "json")) == [
        ("a.md", 3, 9, "front matter (client)", 2),
        ("a.md", 6, 9, "alt text", 4),
        ("a.md", 6, 45, "link URL", 2),
    ]


def test_a_path_is_masked_and_folders_above_the_repository_do_not_count(repo, tmp_path):
    repo.write("zindra/a.md", "Hello")
    assert places(repo.run("check", "zindra", "--format", "json")) == [
        ("[denylist:2]/a.md", None, None, "path", 2)
    ]
    repo.deny(tmp_path.name, "repo")
    assert repo.run("check", repo.path / "zindra/a.md").code == 0


def test_no_path_means_what_git_tracks_and_a_folder_leaves_out_what_it_ignores(repo):
    repo.write(".gitignore", "public/\n")
    repo.commit()
    repo.write("public/a.html", "Zindra")
    assert repo.run("check", ".").code == 0
    repo.write("new.md", "Zindra")
    assert [repo.run("check", *path).code for path in ([], ["."], ["public"])] == [0, 1, 1]


def test_standard_input(repo):
    assert places(repo.run("check", "-", "--format", "json", stdin="Hi Zindra")) == [("-", 1, 4, "body", 2)]


@pytest.mark.parametrize("name", ["-x.md", "--help", "--no-denylist"])
def test_a_file_named_like_an_option_is_a_file(repo, name):
    repo.write(name, "Zindra")
    assert places(repo.run("check", "--format", "json", name)) == [(name, 1, 1, "body", 2)]


def test_a_public_ci_log_gets_no_position_and_no_reveal(repo):
    repo.write("a.md", "For Zindra today")
    public = repo.run("check", "a.md", "--format", "json", env={"CI": "true"})
    assert places(public) == [("a.md", None, None, "body", 2)]
    assert "today" not in public.text
    assert "constitution check" in repo.run("check", "a.md", env={"CI": "true"}).out
    assert "a.md:1:5" in repo.run("check", "a.md", env={"CI": "true", "CI_PROJECT_VISIBILITY": "private"}).out
    assert repo.run("check", "a.md", "--reveal", env={"CI": "true"}).code == 2
    assert "For Zindra today" in repo.run("check", "a.md", "--reveal").out


def test_the_list_is_the_union_of_its_sources(repo):
    repo.write("a.md", "Zindra Orla Kestrava Quillon")
    env = {
        "CONSTITUTION_DENYLIST": "Orla",
        "CONSTITUTION_DENYLIST_FILE": str(repo.write("../one", "Kestrava")),
    }
    result = repo.run(
        "check", "a.md", "--denylist", repo.write("../two", "Quillon"), "--format", "json", env=env
    )
    assert [column for _, _, column, _, _ in places(result)] == [1, 8, 13, 22]


@pytest.mark.parametrize(
    ("listed", "env", "cause"),
    [
        (None, {}, "no denylist found"),
        (None, {"CONSTITUTION_DENYLIST": ""}, "is the CI secret set"),
        (b"# nothing yet\n", {}, "is empty"),
        (b"!great blue heron\n", {}, "is empty"),
        (b"Zindra\n", {"CONSTITUTION_DENYLIST_FILE": "gone.txt"}, "cannot read the denylist gone.txt"),
        ("Grünfelder".encode("cp1252"), {}, "not valid UTF-8"),
        ("Zindra".encode("utf-16-le"), {}, "UTF-16 without a byte-order mark"),
    ],
)
def test_it_never_passes_without_a_usable_list(repo, listed, env, cause):
    repo.write("a.md", "Hello")
    (repo.path / "denylist.local.txt").unlink()
    if listed:
        repo.write("denylist.local.txt", listed)
    result = repo.run("check", "a.md", "--format", "json", env=env)
    assert (result.code, result.json["status"]) == (2, "error")
    assert cause in result.err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check", "zindra.md"], "[denylist:2].md does not exist"),
        (["check", "--zindra"], "unrecognized arguments: --[denylist:2]"),
        (["check", "empty"], "no files in empty"),
        (["check"], "no files"),
        (["check-site", "public"], "does not exist"),
        (["check-site", "empty"], "is empty"),
        (["check-site", ""], "variable unset"),
        (["check-message", "gone"], "cannot read the message"),
        (["zindra"], "name a command"),
    ],
)
def test_nothing_to_check_is_an_error(repo, args, cause):
    (repo.path / "empty").mkdir()
    result = repo.run(*args)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_a_git_failure_is_an_error(repo):
    repo.write(".git/index", "broken")
    result = repo.run("check", "--staged")
    assert result.code == 2
    assert "git diff failed" in result.err


def test_an_unreadable_file_wins_over_a_hit_until_its_hash_is_accepted(repo):
    repo.write("a.md", "Grünfelder".encode("cp1252"))
    repo.write("b.md", "Zindra")
    result = repo.run("check", "a.md", "b.md")
    assert (result.code, "b.md:1:1" in result.out) == (2, True)
    repo.write("rules.yml", result.err.split("`")[1])
    assert repo.run("check", "a.md").out == "No findings in 1 file; 1 checked by name only\n"


@pytest.mark.parametrize("name", ["denylist.local.txt", "tr/notes.dat"])
def test_the_list_itself_blocks_under_any_name_and_shows_nothing(repo, name):
    repo.deny("re:PRJ-\\d+  # the merger")
    repo.write(f"public/{name}", repo.read("denylist.local.txt").replace("\n", "\r\n"))
    result = repo.run("check-site", "public")
    assert (result.code, "denylist itself" in result.out, "merger" in result.text) == (1, True, False)


@POSIX
def test_links_in_a_site(repo):
    repo.write("public/index.html", "Hello")
    repo.write("public/.git/config", "Zindra")
    repo.write("outside/page.html", "Zindra")
    for name, target in {"loop": "loop", "up": ".", "gone": "blue-heron", "more": "../outside"}.items():
        (repo.path / "public" / name).symlink_to(target)
    assert places(repo.run("check-site", "public", "--format", "json")) == [
        ("public/gone", None, None, "link target", 4),
        ("public/more/page.html", 1, 1, "body", 2),
    ]


def test_a_flood_of_hits_is_capped_and_counted_exactly(repo):
    repo.write("public/index.html", "<p>Zindra</p>" * 100_000)
    result = repo.run("check-site", "public")
    assert result.out.endswith("100000 blocking findings in 1 file\n")
    assert len(result.out) < 100_000


@pytest.mark.parametrize("ending", ["html", "md", "js"])
@pytest.mark.parametrize(
    "mess", ["<", "&", "%", "\\", "<b>", "<!--", '<a x="', "](", "{%", '\\"', "\u0316\u0301"]
)
def test_a_name_after_a_megabyte_of_mess_is_found(repo, mess, ending):
    filler = mess * (1_000_000 // len(mess))
    repo.write(f"public/a.{ending}", f"{filler} Blue Heron")
    findings = scan_site(configure(locate(repo.path), need_denylist=True), repo.path / "public").findings
    assert [(finding.line, finding.column) for finding in findings] == [(1, len(filler) + 2)]


@pytest.mark.parametrize("method", ["spawn", *(["fork"] if hasattr(os, "fork") else [])])
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_workers_find_what_one_process_finds(repo, monkeypatch, method):
    repo.write("rules.yml", "extends: [publishing]\n")
    for number in range(8):
        repo.write(f"public/{number}.html", "<p>Çay</p>" * 25_000 + "Zindra <img src=a.png>")
    guard = configure(locate(repo.path), need_denylist=True)
    alone = scan_site(guard, repo.path / "public")
    monkeypatch.setattr(workers, "START_METHOD", method)
    monkeypatch.setattr(workers, "_WORTH_WORKERS", {method: 0})
    assert scan_site(guard, repo.path / "public") == alone
    assert len(alone.blocking()) == 8


@POSIX
def test_an_ascii_locale_changes_nothing(repo):
    repo.write("grünfelder.md", "Şirket Zindra")
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "CONSTITUTION_DENYLIST": "Şirket"}
    result = repo.run("check", ".", "--format", "json", env=env)
    assert [entry for *_, entry in places(result)] == [3, 1, 2]


@POSIX
def test_a_closed_pipe_keeps_the_verdict(repo):
    repo.write("a.md", "Zindra")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        ["constitution", "check", "a.md"], cwd=repo.path, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@POSIX
def test_ctrl_c_is_an_error_without_a_traceback(repo):
    with subprocess.Popen(
        ["constitution", "check", "-"],
        cwd=repo.path,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"x" * 1_000_000)  # more than a pipe holds, so the command is reading by now
        process.send_signal(signal.SIGINT)
        complaint = process.communicate()[1]
    assert (process.returncode, complaint) == (
        2,
        b"error: interrupted before the job was done. Run the command again.\n",
    )


def test_the_summary_counts_languages_of_content_and_files_that_were_not_read(repo):
    repo.write("public/index.html", '<html lang="pt_br">')
    repo.write("public/tr/index.xml", "<rss/>")
    repo.write("public/lunr.ar.min.js", "x=1")
    repo.write("public/font.woff2", b"wOF2\0\1Zindra")
    assert (
        repo.run("check-site", "public").out == "No findings in 4 files (pt-BR, tr); 1 checked by name only\n"
    )


def test_a_ban_reaches_feeds_and_indexes_but_a_built_text_file_is_no_post(repo):
    repo.write(
        "rules.yml",
        "rules:\n- {name: ban, severity: high, must: {not_contains_regex: top secret}}\n"
        "- {name: long, severity: high, must: {min_words: 5}}\n",
    )
    repo.write("public/index.xml", "<d>&lt;b&gt;top&lt;/b&gt; secret</d>")
    repo.write("public/search.json", '["top\\u0020secret"]')
    repo.write("public/humans.txt", "Us")
    findings = repo.run("check-site", "public", "--format", "json").json["findings"]
    assert [(f["path"], f["rule"]) for f in findings] == [
        ("public/index.xml", "ban"),
        ("public/search.json", "ban"),
    ]


def test_json_front_matter_may_nest(repo):
    repo.write("a.md", '{\n"params":{"a":1}\n,"title":"Zindra"\n}\nHello')
    assert places(repo.run("check", "a.md", "--format", "json")) == [("a.md", 3, 11, "title", 2)]


def test_annotations_name_files_from_the_repositorys_top(repo):
    repo.write("site/a.md", "Zindra")
    assert "::error file=site/a.md," in repo.run("check", "a.md", "--format", "github", cwd="site").out


@pytest.mark.parametrize(
    "args",
    [
        ["--denylist", "clients/zindra.txt"],
        ["--zindra"],
        ["--no-denylist"],
        ["--no-denylist", "--format", "json"],
    ],
)
def test_a_list_that_does_not_load_still_redacts(repo, args):
    repo.deny("Zindra, Orla")
    repo.write("rules.yml", "rules: [{name: todo, severity: high, must: {not_contains_regex: TODO}}]")
    repo.write("a.md", "TODO call Zindra")
    result = repo.run("check", "a.md", *args)
    assert (result.code > 0, "zindra" in result.text.lower()) == (True, False)


@POSIX
def test_a_named_folder_is_read_through_links_and_nested_repositories(repo):
    repo.write("elsewhere/a.md", "Zindra")
    repo.write("docs/nested/b.md", "Zindra")
    repo.git("init", "-q", "docs/nested")
    (repo.path / "docs/linked").symlink_to("../elsewhere")
    (repo.path / "docs/up").symlink_to("..")
    found = places(repo.run("check", "docs", "--format", "json"))
    assert [path for path, *_ in found] == ["docs/linked/a.md", "docs/nested/b.md"]
    assert repo.run("check", "/dev/stdin", stdin="Zindra").code == 2


def test_an_older_copy_of_the_list_keeps_its_comments_private(repo):
    repo.deny("Zindra # owes us money", "Orla", "Kestrava")
    repo.write("public/old.txt", "Zindra # owes us money\nOrla\n")
    result = repo.run("check-site", "public")
    assert (result.code, "owes" in result.text) == (1, False)


def test_a_runaway_pattern_on_the_list_is_an_error_that_names_its_line_and_file(repo):
    repo.deny("Zindra", "re:(a|aa)+$x")
    repo.write("post.md", "a" * 80 + "!")
    result = repo.run("check", "post.md")
    assert result.code == 2
    assert "post.md: the regular expression on denylist line 2 takes too long" in result.err


def test_a_page_s_language_is_found_past_a_comment(repo):
    repo.write("public/index.html", '<!-- analytics go in <head> -->\n<html lang="tr"><head>')
    assert repo.run("check-site", "public").text.strip().endswith("(tr)")


def test_a_second_ctrl_c_does_not_break_off_the_clean_up():
    before = signal.signal(signal.SIGINT, main._interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        assert signal.getsignal(signal.SIGINT) is signal.SIG_IGN
    finally:
        signal.signal(signal.SIGINT, before)
