<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Question">
        <t t-set="question" t-value="props.run.question"/>
        <div t-ref="root" class="o_teliti_question border border-primary rounded p-3" role="group" tabindex="-1"
             t-attf-aria-labelledby="o_teliti_question_{{ props.run.id }}">
            <p t-attf-id="o_teliti_question_{{ props.run.id }}" class="o_teliti_text fw-bold mb-2" t-att-lang="props.run.language" t-esc="question.text"/>
            <div t-if="question.options.length" class="d-flex flex-column gap-1" t-att-lang="props.run.language">
                <button t-foreach="question.options" t-as="option" t-key="option_index" type="button"
                        class="o_teliti_text btn btn-secondary text-start" t-att-disabled="conversation.busy"
                        t-esc="option" t-on-click="(event) => this.choose(option, event)"/>
            </div>
            <form t-else="" class="d-flex gap-2" t-on-submit.prevent="() => this.reply(this.input.el.value)">
                <input t-ref="input" type="text" class="form-control border rounded px-2" aria-label="Your answer" placeholder="Your answer"
                       t-on-input="(event) => conversation.draft.update({ answer: event.target.value })"/>
                <button type="submit" class="btn btn-primary" t-att-disabled="conversation.busy">Reply</button>
            </form>
        </div>
    </t>
</templates>
