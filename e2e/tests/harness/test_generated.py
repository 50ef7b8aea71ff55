from sandbox.paths import REPOSITORY
from tasks.generate import REFERENCE, generated_files


def test_every_generated_file_is_current():
    wanted = dict(generated_files())
    stale = [
        str(path.relative_to(REPOSITORY))
        for path in {*wanted, *REFERENCE.glob("*.md")}
        if not path.exists() or path.read_text() != wanted.get(path)
    ]
    assert stale == [], "run ./dev generate"
