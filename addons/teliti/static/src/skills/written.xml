<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Written">
        <div class="o_teliti_written d-flex flex-column gap-2 p-3 border rounded-3">
            <div class="o_teliti_text" t-att-lang="props.run.language" t-esc="props.result.text"/>
            <CopyButton className="'btn-sm btn-secondary align-self-start'" content="props.result.text"
                        copyText.translate="Copy" successText.translate="Copied"/>
        </div>
    </t>
</templates>
