<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Thread">
        <div class="o_teliti_thread d-flex flex-column flex-grow-1 overflow-hidden" t-att-data-target="conversation.target">
            <div t-ref="scroller" class="o_teliti_scroller position-relative d-flex flex-column flex-grow-1 overflow-auto">
                <Examples t-if="conversation.loaded and !conversation.runs.length" kind="props.kind"/>
                <div class="o_teliti_column px-3" role="log" aria-live="polite" aria-label="Conversation">
                    <t t-foreach="conversation.runs" t-as="run" t-key="run.id">
                        <div t-if="gap(run_index) > 0" class="d-flex flex-column align-items-center gap-2 my-2">
                            <button t-if="run_index" type="button" class="btn btn-secondary"
                                    t-on-click="() => this.showLater(conversation.runs[run_index - 1])">Show later messages</button>
                            <button type="button" class="btn btn-secondary" t-esc="gapWords(run_index)" t-on-click="() => this.showEarlier(run)"/>
                        </div>
                        <Run run="run" isLast="run_last"/>
                    </t>
                </div>
            </div>
            <Composer/>
        </div>
    </t>
</templates>
