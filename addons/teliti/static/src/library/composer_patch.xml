<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-inherit="teliti.Composer" t-inherit-mode="extension">
        <xpath expr="//button[hasclass('btn-primary')]" position="before">
            <UploadButton/>
        </xpath>
    </t>
</templates>
