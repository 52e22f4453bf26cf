<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Resolved">
        <ul class="o_teliti_resolved list-unstyled align-self-end mw-100 mt-n2 mb-0 small text-muted text-end" aria-label="What the request refers to">
            <li t-foreach="props.references" t-as="reference" t-key="reference_index" class="o_teliti_text">
                <t t-if="reference.words and reference.words !== '@' + reference.number">
                    <q t-esc="reference.words"/><i class="oi oi-arrow-right mx-1 smaller" aria-hidden="true"/>
                </t>
                <i t-else="" class="fa fa-reply me-1" aria-hidden="true"/>
                <a t-if="reference.number" href="#" title="Go to this message" t-on-click.prevent="() => env.conversation.goTo(reference.number)">
                    <b class="me-1">@<t t-esc="reference.number"/></b><t t-esc="reference.label"/>
                </a>
                <t t-else="" t-esc="reference.label"/>
            </li>
        </ul>
    </t>
</templates>
