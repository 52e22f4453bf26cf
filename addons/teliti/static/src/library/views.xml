<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.DocumentButtons">
        <UploadButton label.translate="Upload" onUploaded="() => this.model.load()"/>
    </t>
</templates>
