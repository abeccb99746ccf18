"""Other models to run on the same items, at our setting."""

from reprocheck.plans.model import RIVALS, Draft
from reprocheck_bot.conversation.answers import Answer, BadField, Outcome
from reprocheck_bot.conversation.cards import Field, Form, Text
from reprocheck_bot.conversation.questions.models import (
    model_options,
    model_values,
    other_models,
    ticked_models,
)
from reprocheck_bot.conversation.scene import Scene
from reprocheck_bot.conversation.topics import DraftTopic, change_draft

_TITLE = "Compare models"


class CompareTopic(DraftTopic):
    key = "compare"

    def form(self, scene: Scene, asked: Answer) -> Form:
        others = other_models(scene)
        if not others:
            text = Text(
                "No other model is connected. Ask an administrator to add the one that you use today."
            )
            return Form(_TITLE, "compare.choose", body=(text,), submit=None)
        hint = "Such as the one that we use today. Each gets the same items, at our setting."
        chosen, options = model_values(scene.draft.compare), model_options(others)
        field = Field("models", "Also run", "ticks", chosen, options, hint, optional=True)
        return Form(_TITLE, "compare.choose", body=(field,))

    def take(self, scene: Scene, answer: Answer) -> Outcome:
        return change_draft(scene, answer, _chosen)


def _chosen(scene: Scene, answer: Answer) -> Draft:
    names = list(ticked_models(scene, answer.several("models")))
    if len(names) > len(RIVALS):
        raise BadField("models", f"Pick at most {len(RIVALS)}.")
    return scene.draft.but(compare=names)
