from pathlib import Path

from teliti_agent.coding import job
from teliti_agent.coding.render import render
from teliti_agent.coding.spec import ModuleSpec
from teliti_agent.controller import Controller
from teliti_agent.judge import Judge
from teliti_agent.questions import nobody
from teliti_verifiers import Options

SPEC = Path(__file__).parents[3] / "fixtures/specs/every_type.json"


def test_a_fault_with_a_safe_fix_is_repaired_by_it(tmp_path, monkeypatch):
    def render_as_for_odoo_16(spec, index, folder):
        files = render(spec, index, folder)
        for file in folder.glob("views/*.xml"):
            file.write_text(file.read_text().replace("list,form", "tree,form"))
        return files

    monkeypatch.setattr(job, "render", render_as_for_odoo_16)
    building = job.ModuleJob(
        ModuleSpec.model_validate_json(SPEC.read_text()),
        Judge(None, nobody, "en"),
        out=tmp_path / "out",
        workshop=tmp_path / "workshop",
        options=Options(),
        on_spec=lambda spec: None,
        on_stage=lambda name, result: None,
    )
    steps = Controller(building, lambda step: None).run().steps
    assert [step.detail for step in steps if step.phase == "verify"] == ["view-mode", "PASS"]
