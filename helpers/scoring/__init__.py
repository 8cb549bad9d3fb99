"""Mark an answer right, wrong or withheld, from its calls and their results.

The model's own words are marked only by the amounts in them. That is rough: "the brown bread is
cheaper", a wrong currency and a true amount given to the wrong item all pass. Read the answers.
"""

from helpers.scoring.judge import Score, score
from helpers.scoring.questions import Question, load_questions

__all__ = ["Question", "Score", "load_questions", "score"]
