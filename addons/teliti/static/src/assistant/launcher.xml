<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Launcher">
        <button t-ref="button" type="button" class="o_teliti_launcher btn btn-secondary text-nowrap align-self-start d-print-none"
                t-att-class="{ active: assistant.isOpen }" t-att-aria-expanded="assistant.isOpen ? 'true' : 'false'"
                aria-label="Ask Teliti" title="Ask Teliti" data-hotkey="shift+k" t-on-click="onClick">
            <i class="fa fa-check-square-o" aria-hidden="true"/>
            <span class="d-none d-md-inline ms-1">Ask Teliti</span>
        </button>
    </t>
</templates>
