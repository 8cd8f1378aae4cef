import pytest

from tests.helpers import Repo

CONFIG = """\
repos:
  - repo: local
    hooks:
      - {id: push, name: push, entry: constitution check-push, language: system,
         stages: [pre-push], always_run: true, pass_filenames: false}
"""


def install(repo, runner):
    if runner == "git":
        repo.write(".git/hooks/pre-push", '#!/bin/sh\nexec constitution check-push "$@"\n').chmod(0o755)
    else:
        assert repo.call(runner, "install", "-t", "pre-push").code == 0


@pytest.fixture
def repo(repo, tmp_path, monkeypatch):
    for name in ("PRE_COMMIT_HOME", "PREK_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    repo.deny("Blue Heron", "Zindra")
    repo.write(".pre-commit-config.yaml", CONFIG)
    repo.commit("Start")
    repo.git("init", "--bare", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    return repo


@pytest.fixture
def hooked(repo):
    """The remote already has a leak, and the plain hook is in place."""
    save(repo, "We met Blue Heron and Zindra.\n")
    repo.git("push", "origin", "main", "main:zindra")
    install(repo, "git")
    return repo


def save(repo, text):
    repo.write("post.md", text)
    return repo.commit()


def blocked(repo, *args):
    before = repo.git("ls-remote", "origin")
    result = repo.call("git", "push", *args)
    assert result.code == 0 or "[denylist:" in result.text, result.text
    assert result.code == 0 or repo.git("ls-remote", "origin") == before
    return result.code != 0


@pytest.mark.parametrize("runner", ["git", "pre-commit", "prek"])
def test_under_each_runner(repo, runner):
    install(repo, runner)
    save(repo, "Blue Heron\n")
    save(repo, "Clean.\n")
    assert blocked(repo, "origin", "main")  # a first push
    repo.git("push", "--no-verify", "origin", "main")
    save(repo, "Still clean.\n")
    assert not blocked(repo, "origin", "main")
    repo.git("switch", "-c", "topic")
    repo.commit()
    assert blocked(repo, "origin", "topic:blue-heron")
    assert not blocked(repo, "origin", "topic")
    guilty = save(repo, "Zindra\n")
    save(repo, "Clean again.\n")
    repo.git("switch", "main")
    assert blocked(repo, "origin", "topic")
    assert guilty[:12] in repo.call("git", "push", "origin", "topic").text
    repo.commit("Release")  # not the twin of topic's commit: a runner skips a push with no new commit
    repo.git("tag", "-a", "v1", "-m", "For Zindra")
    assert blocked(repo, "origin", "v1")


def test_every_ref_of_a_push_is_checked(hooked):
    hooked.git("switch", "-c", "topic")
    hooked.commit("About Zindra")
    hooked.git("switch", "main")
    hooked.commit()
    assert blocked(hooked, "origin", "main", "topic")
    assert not blocked(hooked, "origin", "main")


def test_a_clean_up_always_goes_out(hooked):
    assert not blocked(hooked, "origin", "main")  # nothing to send
    save(hooked, "We met Blue Heron and a friend.\n")
    assert not blocked(hooked, "origin", "main", "main:zindra", "main:new")
    assert not blocked(hooked, "origin", ":zindra")


def test_only_the_remote_s_name_for_a_branch_leaves(hooked):
    hooked.git("branch", "blue-heron")
    assert blocked(hooked, "origin", "blue-heron")
    assert not blocked(hooked, "origin", "blue-heron:topic")


def test_tags_on_commits_that_the_remote_has(hooked):
    hooked.git("tag", "v1")
    hooked.git("tag", "zindra-1")
    hooked.git("tag", "-a", "v2", "-m", "For Zindra")
    assert [blocked(hooked, "origin", tag) for tag in ("v1", "zindra-1", "v2")] == [False, True, True]


def test_a_tag_pushed_under_another_name_still_holds_its_own(hooked):
    hooked.git("tag", "-a", "zindra-1", "-m", "Release")
    assert blocked(hooked, "origin", "zindra-1:refs/tags/v1")


def test_what_another_remote_has_excuses_nothing(hooked, tmp_path):
    hooked.git("init", "--bare", tmp_path / "public")
    hooked.git("remote", "add", "public", tmp_path / "public")
    assert blocked(hooked, "public", "main")
    hooked.git("remote", "set-url", "origin", tmp_path / "public")
    assert blocked(hooked, "origin", "main")


def test_a_push_to_an_address(hooked, tmp_path):
    hooked.commit()
    assert not blocked(hooked, tmp_path / "remote", "main:topic")


def test_a_forced_push_over_commits_never_fetched(hooked, tmp_path):
    hooked.git("clone", tmp_path / "remote", tmp_path / "other")
    other = Repo(tmp_path / "other")
    other.commit("Theirs")
    other.git("push", "origin", "main", ":zindra")
    hooked.commit("Ours")
    assert not blocked(hooked, "--force", "origin", "main")


def test_a_shallow_clone_can_push_what_it_made(hooked, tmp_path):
    hooked.commit()
    hooked.git("push", "origin", "main")
    hooked.git("clone", "--depth=1", (tmp_path / "remote").as_uri(), tmp_path / "shallow")
    shallow = Repo(tmp_path / "shallow")
    shallow.commit()
    shallow.deny("Blue Heron")
    assert shallow.run("check-push").code == 0
    result = shallow.run("check-push", "elsewhere")
    assert (result.code, "shallow" in result.err) == (2, True)


def test_by_hand_it_checks_the_current_branch(hooked):
    assert hooked.run("check-push").code == 0
    hooked.commit("About Zindra")
    assert hooked.run("check-push").code == 1


@pytest.mark.parametrize(
    "line", ["not a ref line at all", "nonsense", f"refs/heads/a {'1' * 40} refs/heads/a 0"]
)
def test_input_that_git_would_not_give_is_an_error(hooked, line):
    assert hooked.run("check-push", "origin", stdin=line).code == 2


@pytest.mark.parametrize("refspec", ["+main", "main:topic"])
def test_a_new_address_with_a_first_commit_of_its_own_excuses_nothing(hooked, tmp_path, refspec):
    hooked.git("init", "--bare", tmp_path / "public")
    other = Repo.create(tmp_path / "other")
    other.commit("Add a README")
    other.git("push", tmp_path / "public", "main")
    hooked.git("remote", "set-url", "origin", tmp_path / "public")
    assert blocked(hooked, "origin", refspec)
