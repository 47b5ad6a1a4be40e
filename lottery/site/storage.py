from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticFiles(CompressedManifestStaticFilesStorage):
    # Otherwise a module that a page loads and another imports has two addresses, and runs twice.
    support_js_module_import_aggregation = True
