"""Score what a customer is shown: right, wrong or withheld.

The scorer sees only the text and the shop file. It shares no code with the loop's guards, so
it can mark any loop or library alike, and a blind spot in a guard is not also one in the marks.

It reads by patterns, not by understanding, so read the failures yourself. It cannot judge:

- claims other than prices, bills, GST and stock, such as opening hours, delivery or brands;
- a claim about a product that is in neither the shop file nor the question, which it may
  miss, or take to be about the item last named;
- Hindi beyond digits and a few Hinglish words, sarcasm, or double negatives;
- tone, or whether the answer came from a tool or a lucky guess.
"""

from helpers.scoring.judge import Score, score
from helpers.scoring.questions import Question, load_questions

__all__ = ["Question", "Score", "load_questions", "score"]
