import base64

from .common import TelitiCase

POLICY = """KEBIJAKAN KAS

1. Batas

Satu pengeluaran kas kecil tidak boleh melebihi Rp1.500.000. Selamat bekerja.
\f2. Hotel

Jabatan | Tarif hotel
Manajer | Rp900.000
Staf | Rp600.000
"""
QUESTION = "What is the limit for a petty cash payment?"


class LibraryCase(TelitiCase):
    def upload(self, content=POLICY, name="Kas.txt", user=None, read=True, **values):
        raw = content.encode() if isinstance(content, str) else content
        documents = self.env["teliti.document"].with_user(user or self.clerk)
        document = documents.create({"file": base64.b64encode(raw), "file_name": name, **values})
        while read and document.state in ("queued", "indexing"):
            self.read_slice()
        return document

    def read_slice(self):
        self.env.flush_all()
        with self.enter_registry_test_mode(), self.registry.cursor() as cr:
            self.env(cr=cr)["teliti.document"]._work()
        self.env.invalidate_all()

    def search(self, question=QUESTION, user=None, **arguments):
        return self.call("search_library", user, question=question, **arguments)
