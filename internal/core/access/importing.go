package access

// importScope hides a file that is bound for, or went to, a library which an administrator does not see.
const importScope = `,
import_folder AS {view} main.import_folder t WHERE {administers}),
import_files AS {view} main.import_files t WHERE {administers}
	AND (t.chosen_library_id IS NULL OR +t.chosen_library_id IN ({libraries}))
	AND (t.target_folder_id IS NULL OR EXISTS (SELECT 1 FROM library_folders f WHERE f.id = t.target_folder_id))),
import_uploads AS {view} main.import_uploads t WHERE {administers} AND t.created_by = {profile}),
folder_merges AS {view} main.folder_merges t WHERE EXISTS (SELECT 1 FROM media_operations o WHERE o.id = t.operation_id))`
