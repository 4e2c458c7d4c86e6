import re

TOPIC_LIST = re.compile(r"(\w+[, ]*)+")


def parse_topics(text):
    """Return the distinct topics in lower case, or raise ValueError."""
    if text and not TOPIC_LIST.fullmatch(text):
        raise ValueError(text)
    return sorted(set(text.lower().replace(",", " ").split()))


def containing(threads, phrase):
    """The threads that have the phrase at the start of a word, whatever the spacing."""
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    finder = re.compile(rf"(?<!\w){pattern}", re.IGNORECASE)
    return [thread for thread in threads if finder.search(f"{thread.title} {thread.topics} {thread.body}")]
