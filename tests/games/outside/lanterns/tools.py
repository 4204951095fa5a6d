"""The tools of Lanterns."""

import ipywidgets

import workbench as wb
from workbench import course


class RowEditor:
    def __init__(self, change):
        self.widget = ipywidgets.Text(continuous_update=False)
        self.widget.observe(lambda event: change(event["new"].split()), "value")

    def show(self, value, error):
        self.widget.value = " ".join(value)


def colours(game):
    return ipywidgets.Label(", ".join(game.rules.row))


STORY = wb.Report("story.txt", lambda match, seat: ", then ".join(match.history))


class Logs(wb.LogFormat):
    def read(self, document):
        match = wb.Match(self.game)
        for move in document["moves"]:
            match.play(move)
        return match

    def write(self, match):
        return {"moves": match.history}


@course.with_hints("Work back from the end.")
def best_opening(answer):
    if answer != 1:
        raise course.Wrong("Your rival can still win.")
    return "Leave a multiple of three."


LESSON = course.lesson("lanterns", best_opening)
