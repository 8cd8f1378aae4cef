"""Tell a hit that a post calls in, through a shortcode, include or data file, from one of the theme."""

from collections import Counter
from collections.abc import Collection, Mapping

from constitution_hook.documents.header import find_header
from constitution_hook.generators.files import Files, read_source
from constitution_hook.rollback import blame
from constitution_hook.rollback.job import Job, Key, Post
from constitution_hook.rollback.pages import address
from constitution_hook.rollback.stage import BuildError
from constitution_hook.rollback.workshop import Build, Trial, Workshop
from constitution_hook.scan.rules import content, waivers

Held = dict[Post, set[Key]]


def by_own_page(shop: Workshop, trial: Trial) -> Held:
    """The posts still up whose own page holds a hit that is theirs to answer for."""
    languages = _held_by_language(shop, trial)
    on_most = _on_at_least(languages[""], len(shop.job.posts) // 2 + 1)
    suspects = {
        post: keys - on_most - _waived(post) for post, keys in languages[""].items() if keys - on_most
    }
    keys = {key for held in suspects.values() for key in held}
    # These are the theme's, however few posts show them, unless the post calls them in.
    doubtful = _in_templates(shop.job, keys) if keys else set()
    for language, posts in languages.items():
        doubtful |= keys & _on_at_least(posts, max(len(posts), 2) if language != "" else len(posts) // 2 + 1)
    called = _called(shop, [post for post in suspects if suspects[post] & doubtful])
    own = {post: held - (doubtful - called.get(post, set())) for post, held in suspects.items()}
    return {post: held for post, held in own.items() if held}


def _held_by_language(shop: Workshop, trial: Trial) -> dict[str | None, Held]:
    languages: dict[str | None, Held] = {"": {}}  # "": all of them together
    for post in (post for post in shop.job.posts if post not in trial.plan.posts):
        for source in post.sources:
            for name in shop.pages.get(source.path, ()):
                # A home page gathers from everywhere.
                if address(name) not in ("", source.language):
                    for language in ("", source.language):
                        held = languages.setdefault(language, {}).setdefault(post, set())
                        held.update(trial.build.hits.get(name, ()))
    return languages


def _on_at_least(posts: Mapping[Post, set[Key]], enough: int) -> set[Key]:
    counts = Counter(key for keys in posts.values() for key in keys)
    return {key for key, count in counts.items() if count >= enough}


def _in_templates(job: Job, keys: Collection[Key]) -> set[Key]:
    """Front matter can pick a record of a data file, and a layout can show a bundle's files: not those."""
    origins = blame.origins(job, keys)
    in_content = {key for path, held in origins.items() if blame.is_content(job, path) for key in held}
    return {key for held in origins.values() for key in held} - in_content


def _called(shop: Workshop, posts: Collection[Post]) -> Held:
    """The hits that leave each post's page when its calls are taken out."""
    if not posts:
        return {}
    files, before, program = Files(), shop.baseline.hits, shop.job.site.program
    for source in (source for post in posts for source in post.sources):
        text = files.text(source.path)
        body = header.body if (header := find_header(text)) else 0
        files.write_text(source.path, text[:body] + program.without_calls(text[body:], source.title))
    try:
        after = Build(shop.job, shop.stage.build(files.changes)).hits
    except BuildError:
        return {}
    lost = {name: keys - after.get(name, Counter()) for name, keys in before.items()}
    return {post: {key for name in shop.pages_of(post) for key in lost.get(name, ())} for post in posts}


def _waived(post: Post) -> set[Key]:
    texts = (content(read_source(path.name, path.read_bytes())) for path in post.paths)
    return {(name, None) for text in texts if text for name in waivers(text)}
