<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Page">
        <div class="o_teliti_page o_action o_action_delegate_scroll bg-view">
            <ControlPanel display="{}">
                <t t-set-slot="control-panel-create-button">
                    <button type="button" class="btn btn-outline-primary text-nowrap" data-hotkey="c"
                            t-att-disabled="!conversation.runs.length or conversation.isWorking" t-on-click="restart">New conversation</button>
                </t>
            </ControlPanel>
            <Thread conversation="conversation"/>
        </div>
    </t>
</templates>
