"""With the trained tagger and the encoder."""

import pytest

from teliti_agent.accounting.intents import read_intent
from teliti_agent.accounting.steering import Steered
from teliti_agent.questions import NeedsAnswer
from teliti_agent.skills.routing import route
from teliti_agent.skills.skill import Skill

REPEAT = Skill(1, "Repeat", examples=("ulangi invoice terakhir PT Angsa", "repeat the latest invoice of PT Angsa"))
RECAP = Skill(2, "Recap", examples=("rekap ppn Maret 2026", "ppn Maret 2026"))


@pytest.fixture
def skill_of(read):
    def skill_of(text, *answers, model=None, skills=(REPEAT, RECAP)):
        match = route(skills, read(text, model, *answers, trained=True)[0])
        return match and match.skill

    return skill_of


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("tolong ulang invoice terakhirnya CV Bangau Laut Sejahtera", REPEAT),
        ("repeat Delta Freight's last invoice", REPEAT),
        ("REKAP PPN JANUARI 2025", RECAP),
    ],
)
def test_other_names_and_figures_do_not_matter(skill_of, text, skill):
    assert skill_of(text) == skill


@pytest.mark.parametrize(
    "text",
    ["show the latest invoice of PT Angsa", "hapus invoice terakhir PT Angsa", "ulangi", "ppn 10 juta", "apa kabar"],
)
def test_an_ordinary_request_is_not_stolen_even_if_the_model_would(skill_of, scripted, text):
    assert skill_of(text, model=scripted(choice="same")) is None


def test_a_near_request_takes_the_model_and_then_the_user(skill_of, scripted):
    text = "copy the last invoice for Delta Freight"
    assert skill_of(text, model=scripted(choice="other")) is None
    assert skill_of(text, "No, something else", model=scripted(choice="same")) is None
    assert skill_of(text, f"Repeat (“{REPEAT.examples[1]}”)", model=scripted(choice="same")) == REPEAT


def test_two_skills_that_are_as_close_are_a_question(skill_of):
    with pytest.raises(NeedsAnswer) as need:
        skill_of("rekap ppn Mei 2026", skills=[RECAP, Skill(3, "Other recap", examples=("rekap ppn April 2026",))])
    assert [option.split(" (")[0] for option in need.value.question.options[:2]] == ["Recap", "Other recap"]


def test_an_example_alone_books_nothing(read):
    marks, request = read("selamat pagi PT Angsa 5 juta", None, trained=True)
    marks.tagging = Steered(marks.tagging, ("invoice", "bill"))
    with pytest.raises(NeedsAnswer):
        read_intent(marks, request)
