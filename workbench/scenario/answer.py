"""`wb.answer`: a scenario's conclusion, which its report puts first."""

import re
import sys

import htpy as h

from workbench.engine.errors import BadInput
from workbench.scenario import session
from workbench.scenario.expect import NOT_IN_REPORTS
from workbench.study.compare import Comparison
from workbench.study.page import Study
from workbench.study.results.figures import main_keys
from workbench.study.results.results import Results


def answer(*paragraphs: str | Comparison | Results | Study) -> None:
    """State the answer to a scenario's question, in plain text built from its figures.

    A comparison, a study or results given in place of a paragraph is put into words.
    """
    texts = [re.sub(r"\s+", " ", _in_words(paragraph)).strip() for paragraph in paragraphs]
    if session.current is not None:
        session.current.log.answers += texts
    if "ipykernel" not in sys.modules:
        print("\n\n".join(texts))
        return
    from IPython.display import display

    quote = h.blockquote[(h.p[text] for text in texts)]
    forms = {"text/plain": "\n\n".join(texts), "text/html": str(quote)}
    display(forms, raw=True, metadata=NOT_IN_REPORTS)


def _in_words(subject: object) -> str:
    if isinstance(subject, str):
        return subject
    if isinstance(subject, Study):
        return subject.verdict
    if isinstance(subject, Results):
        main = main_keys([subject])
        parts = (f"{subject.estimates[key].name}: {subject.estimates[key]}" for key in main)
        return f"In {subject.games_text}: {'; '.join(parts)}."
    if isinstance(subject, Comparison):
        if not subject.changed:
            games = subject.after.games_text
            return subject.untried or f"No clear difference in any figure, after {games}."
        moves = (
            f"{d.label} from {' to '.join(d.values_text)}"
            for d in map(subject.differences.__getitem__, subject.changed)
        )
        counts = f"{len(subject.changed)} of the {len(subject.differences)}"
        doubts = f"{subject.untried} {subject.warning}"
        return f"{counts} figures clearly moved: {'; '.join(moves)}. {doubts}"
    raise BadInput(
        f"An answer is text, results, a comparison or a study, not {type(subject).__name__}."
    )
