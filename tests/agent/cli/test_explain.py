import pytest
from click.testing import CliRunner

from teliti_agent.cli.explain import explain
from teliti_verifiers import CannotJudge


def output(*arguments):
    return CliRunner().invoke(explain, arguments, catch_exceptions=False).output


def test_a_rule_is_shown_with_both_examples_however_it_is_typed():
    assert output("[View_Mode]") == output("view-mode")
    assert output("view-mode").endswith('Good:\n\n    <field name="view_mode">list,form</field>\n')


def test_without_a_rule_they_are_listed():
    assert "xpath-no-match " in output()


def test_a_misspelt_rule_names_the_nearest():
    with pytest.raises(CannotJudge, match="Did you mean 'attrs-removed'"):
        output("atrs-removed")
