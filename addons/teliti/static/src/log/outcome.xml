<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Outcome">
        <t t-set="run" t-value="props.record.data"/>
        <div class="row gx-5 gy-3 pt-3">
            <div class="col-lg-6">
                <div t-if="run.answer" class="o_teliti_text" t-att-lang="run.language" t-esc="run.answer"/>
                <div t-else="" class="text-muted">There is no answer.</div>
            </div>
            <div class="col-lg-6 d-flex flex-column gap-3">
                <Figures t-if="run.figures" figures="run.figures" currency="run.currency or ''"/>
                <Made links="run.links or []"/>
                <Checks t-if="run.checks?.length" checks="run.checks"/>
            </div>
        </div>
    </t>
</templates>
