<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.UploadButton">
        <FileUploader onUploaded.bind="upload" multiUpload="true" showUploadingText="false" acceptedFileExtensions="'.pdf,.docx,.txt,.md'">
            <t t-set-slot="toggler">
                <a href="#" role="button" class="o_teliti_upload btn btn-secondary text-nowrap" title="Upload a document" aria-label="Upload a document">
                    <i class="fa" t-att-class="state.reading ? 'fa-circle-o-notch fa-spin' : 'fa-paperclip'" aria-hidden="true"/>
                    <span t-if="props.label" class="ms-1" t-esc="props.label"/>
                </a>
            </t>
        </FileUploader>
    </t>
</templates>
