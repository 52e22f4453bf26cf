<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Result">
        <t t-if="view" t-component="view" run="props.run" result="props.run.result"/>
    </t>
</templates>
