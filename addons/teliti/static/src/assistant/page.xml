<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Page">
        <div class="o_teliti_page o_action o_action_delegate_scroll bg-view">
            <ControlPanel display="{}">
                <t t-set-slot="control-panel-create-button">
                    <button type="button" class="btn btn-outline-primary text-nowrap" data-hotkey="c" t-on-click="startNew">New conversation</button>
                </t>
                <t t-set-slot="control-panel-navigation-additional">
                    <t t-if="ui.isSmall" t-call="teliti.ListButton">
                        <t t-set="tone" t-value="'btn-secondary'"/>
                    </t>
                </t>
            </ControlPanel>
            <div class="d-flex flex-grow-1 overflow-hidden" t-att-class="{ o_teliti_sidebar: !ui.isSmall }">
                <Conversations t-if="state.listing or !ui.isSmall" place="place" onChosen="() => this.showList(false)"/>
                <Thread t-if="conversation and !(state.listing and ui.isSmall)" t-key="conversation.serial" place="place" conversation="conversation"/>
            </div>
        </div>
    </t>
</templates>
