<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Week">
        <section t-if="hasTasks or props.result.left.length" class="o_teliti_week d-flex flex-column gap-2">
            <t t-if="hasTasks">
                <div t-foreach="props.result.days" t-as="day" t-key="day.date" class="o_teliti_day border rounded-3 px-3 py-2">
                    <div class="fw-bold" t-esc="heading(day)"/>
                    <t t-foreach="day.tasks" t-as="task" t-key="task_index" t-call="teliti.WeekTask"/>
                    <div t-if="!day.tasks.length" class="small text-muted">Nothing planned</div>
                </div>
            </t>
            <div t-if="props.result.left.length" class="o_teliti_left border rounded-3 px-3 py-2 bg-100">
                <div class="fw-bold">Not planned</div>
                <t t-foreach="props.result.left" t-as="left" t-key="left_index">
                    <t t-call="teliti.WeekTask">
                        <t t-set="task" t-value="left.task"/>
                        <t t-set="reason" t-value="reasons[left.reason]"/>
                    </t>
                </t>
                <div t-if="props.result.unnamed" class="small text-muted mt-1" t-esc="more"/>
            </div>
            <div t-if="accepted" class="o_teliti_accepted o_teliti_text alert m-0 px-3 py-2" role="status"
                 t-att-class="accepted.skipped.length ? 'alert-warning' : 'alert-success'" t-att-lang="props.run.language" t-esc="accepted.summary"/>
            <t t-elif="hasTasks">
                <div t-if="state.refusal" class="o_teliti_text alert alert-warning m-0 px-3 py-2" role="alert" t-esc="state.refusal"/>
                <div class="d-flex align-items-center gap-3">
                    <button type="button" class="btn btn-primary flex-shrink-0" t-att-disabled="conversation.busy" t-on-click="accept">Accept</button>
                    <span class="small text-muted">These days become the due dates. Each finding gets an activity.</span>
                </div>
            </t>
        </section>
    </t>

    <t t-name="teliti.WeekTask">
        <div class="o_teliti_task mt-1 text-break">
            <div t-att-class="{ 'text-decoration-line-through': wasSkipped(task) }">
                <Link t-if="task.res_model" resModel="task.res_model" resId="task.res_id"><t t-esc="task.title"/></Link>
                <t t-else="" t-esc="task.title"/>
            </div>
            <div class="small d-flex flex-wrap column-gap-2 text-muted">
                <span t-if="task.error" class="text-danger">Audit error</span>
                <span t-elif="!task.deadline">Audit warning</span>
                <span t-if="task.deadline" t-att-class="{ 'text-danger': isOverdue(task) }" t-esc="due(task)"/>
                <span t-if="reason" class="fst-italic" t-esc="reason"/>
            </div>
        </div>
    </t>
</templates>
