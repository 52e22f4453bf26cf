<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Made">
        <div t-if="props.links.length" class="o_teliti_made d-flex flex-wrap gap-2">
            <t t-foreach="props.links" t-as="link" t-key="link_index">
                <a t-if="link.model === 'ir.attachment'" class="btn btn-secondary" t-attf-href="/web/content/{{ link.id }}?download=true" download="">
                    <i class="fa fa-download me-2" aria-hidden="true"/><t t-esc="link.name"/>
                </a>
                <Link t-else="" class="'btn btn-secondary'" resModel="link.model" resId="link.id">
                    <i class="fa fa-search me-2" aria-hidden="true"/><t t-esc="link.name"/>
                </Link>
            </t>
        </div>
    </t>
</templates>
