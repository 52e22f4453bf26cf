import { user } from "@web/core/user";
import { session } from "@web/session";

const VERSION = 1;

/** One value in the browser's storage, for this user and database. A full or barred storage only forgets it. */
export class Kept {
    constructor(storage, name) {
        this.storage = storage;
        this.key = `teliti.${session.db}.${user.userId}.${name}`;
    }

    read() {
        try {
            const { version, ...value } = JSON.parse(this.storage.getItem(this.key));
            return version === VERSION ? value : null;
        } catch {
            return null;
        }
    }

    write(value) {
        try {
            if (value) {
                this.storage.setItem(this.key, JSON.stringify({ ...value, version: VERSION }));
            } else {
                this.storage.removeItem(this.key);
            }
        } catch (error) {
            if (!(error instanceof DOMException)) {
                throw error;
            }
        }
    }
}
