import { currencies, formatCurrency } from "@web/core/currency";
import { formatFloat } from "@web/core/utils/numbers";

/** In the user's number format. The web client knows only active currencies, so any other keeps its code. */
export function money(amount, code, options = {}) {
    const id = Object.keys(currencies).find((key) => currencies[key].name === code);
    if (id) {
        return formatCurrency(Number(amount), id, options);
    }
    const number = formatFloat(Number(amount));
    return options.noSymbol ? number : `${code} ${number}`;
}
