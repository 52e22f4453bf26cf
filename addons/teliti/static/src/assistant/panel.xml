<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Panel">
        <aside t-if="assistant.isOpen" class="o_teliti_panel position-fixed end-0 bottom-0 d-flex flex-column bg-view border-start d-print-none"
               aria-label="Teliti" tabindex="-1" t-on-keydown="onKeydown">
            <header class="d-flex align-items-center gap-2 px-3 py-2 border-bottom" t-on-click.capture="ignoreDoubleClick">
                <img src="/teliti/static/description/icon.svg" width="28" height="28" alt=""/>
                <div class="flex-grow-1 overflow-hidden lh-sm">
                    <h2 class="h5 m-0">Teliti</h2>
                    <div class="o_teliti_subject small text-muted text-truncate" t-esc="assistant.form.name"/>
                </div>
                <t t-call="teliti.ListButton">
                    <t t-set="tone" t-value="'btn-light'"/>
                </t>
                <button type="button" class="btn btn-light" title="New conversation" aria-label="New conversation" t-on-click="startNew">
                    <i class="fa fa-plus" aria-hidden="true"/>
                </button>
                <button type="button" class="btn btn-light" title="Close" aria-label="Close" t-on-click="() => assistant.close()">
                    <i class="oi oi-close" aria-hidden="true"/>
                </button>
            </header>
            <Conversations t-if="state.listing" t-key="place.key" place="place" onChosen="() => this.showList(false)" autofocus="true"/>
            <Thread t-elif="conversation" t-key="place.key + conversation.serial" place="place" conversation="conversation"
                    kind="assistant.form.kind" save="assistant.form.save"/>
        </aside>
    </t>
</templates>
