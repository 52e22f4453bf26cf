<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Memories">
        <section class="o_teliti_memories d-flex flex-column gap-2">
            <div t-if="props.result.memories.length" class="list-group" t-att-lang="props.run.language">
                <button t-foreach="props.result.memories" t-as="memory" t-key="memory.id" type="button"
                        class="list-group-item list-group-item-action text-break" t-on-click="() => this.open(memory)">
                    <div t-esc="memory.fact"/>
                    <div class="small text-muted" t-esc="memory.origin"/>
                    <div t-if="memory.obstacle" class="small text-warning" t-esc="memory.obstacle"/>
                </button>
            </div>
            <div t-if="more" class="small text-muted" t-esc="more"/>
            <button type="button" class="btn btn-sm btn-secondary align-self-start" t-on-click="openList">Open memory</button>
        </section>
    </t>
</templates>
