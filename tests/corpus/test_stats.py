from tests.support.command import sinkbench, sinkbench_json
from tests.support.files import at, flow, write_application


def small_corpus(corpus):
    across = [at("app.py", 1, "source"), at("app.py", 2, "source"), at("db.py", 3, "sink")]
    write_application(corpus, "alpha", decoys=[flow("alpha-d1", "idor")], knownExtras=[flow("alpha-x1", "redos")])
    write_application(corpus, "beta", [flow("beta-1", "ssrf", filesRelated=across)], "typescript")
    return corpus


def test_decoys_and_known_extras_stay_out_of_the_other_counts(tmp_path):
    assert sinkbench_json("corpus", "stats", small_corpus(tmp_path)) == {
        "applications": 2,
        "vulnerabilities": 3,
        "classes": {"ssrf": 2, "xss": 1},
        "cross_file": 1,
        "sources": 4,
        "sinks": 3,
        "steps": 2,
        "decoys": 1,
        "known_extras": 1,
        "families": {"JS/TS": 1, "Python": 1},
    }


def test_the_text_for_one_application(tmp_path):
    assert sinkbench("corpus", "stats", small_corpus(tmp_path), "--app", "beta").stdout.splitlines() == [
        "1 application: 1 JS/TS",
        "1 vulnerability, 1 cross-file",
        "2 sources, 1 sink, 0 steps",
        "0 decoys, 0 known extras",
        "1 class:",
        "    1  ssrf",
    ]


def test_the_published_keys_give_the_published_counts(shared):
    counts = sinkbench_json("corpus", "stats", shared / "vulnbench-2" / "fixtures")
    assert (counts["applications"], counts["vulnerabilities"], len(counts["classes"])) == (20, 108, 14)
    assert [counts[name] for name in ("cross_file", "sources", "sinks", "steps")] == [62, 131, 118, 197]
