import pytest

from teliti_verifiers import Options, Verdict

TOOL, VIEWS, BODY = "models/tool.py", "views/tool.xml", 'self.write({"state": "free"})'
OWNER = '<field name="owner_id"/>'


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (TOOL, BODY, "return self.size  # teliti: ignore[field-unknown]"),
        (
            TOOL,
            BODY,
            "# Teliti: ignore [deprecated, field-unknown] since another addon adds it\n        return self.size",
        ),
        (TOOL, BODY, "return self.size\n\n\n# teliti: ignore-file[field-unknown]"),
        (VIEWS, OWNER, '<field name="size"/> <!-- teliti: ignore[field-unknown] -->'),
        (VIEWS, OWNER, '<!-- teliti: ignore[field-unknown] -->\n<field\n string="Size"\n name="size"\n/>'),
        ("static/src/board.js", '/core/registry";', '/core/size"; // teliti: ignore[js-import]'),
    ],
)
def test_a_comment_suppresses_a_finding_and_the_report_keeps_it(tool_rental, file, old, new):
    report = tool_rental.edit(file, old, new).verify()
    assert (report.verdict, report.findings, [each.file for each in report.suppressed]) == (Verdict.PASS, (), [file])


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (TOOL, BODY, "return self.size  # teliti: ignore[method-unknown]"),
        (TOOL, BODY, "self.ids  # teliti: ignore[field-unknown]\n        return self.size"),
        (TOOL, BODY, 'return self.size, "# teliti: ignore[field-unknown]"'),
        (VIEWS, OWNER, '<field name="size" help="teliti: ignore-file[field-unknown]"/>'),
    ],
)
def test_another_rule_another_line_or_a_string_does_not(tool_rental, file, old, new):
    assert [each.rule for each in tool_rental.edit(file, old, new).verify().findings] == ["field-unknown"]


def test_a_suppressed_use_does_not_hide_the_next_one(tool_rental):
    tool_rental.edit(TOOL, BODY, "self.size  # teliti: ignore[field-unknown]\n        return self.size")
    assert [(each.rule, each.line) for each in tool_rental.verify().findings] == [("field-unknown", 26)]


def test_ignoring_what_stops_the_other_stages_gives_no_pass(tool_rental):
    tool_rental.edit(TOOL, "class Tool(", "class Tool")
    assert tool_rental.verify(options=Options(ignore=(("python-syntax", "*"),))).verdict == Verdict.ERROR


def test_a_failed_install_cannot_be_ignored(note_pad):
    note_pad.edit(
        "note.py", '"pad.line", "note_id")', '"pad.line", "note")  # teliti: ignore[field-unknown, install-error]'
    )
    report = note_pad.verify(None)
    assert (report.verdict, [each.rule for each in report.findings]) == (Verdict.FAIL, ["install-error"])


def test_a_finding_in_a_tag_of_many_lines_is_at_the_name(tool_rental):
    report = tool_rental.edit(VIEWS, OWNER, '<field\n string="Size"\n name="size"\n/>').verify()
    assert [(each.rule, each.line) for each in report.findings] == [("field-unknown", 17)]
