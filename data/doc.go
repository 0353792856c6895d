// Package data holds run folders: a manifest, and rows in Parquet parts. To make one, use package pipeline.
//
// # Reading a run
//
// [Open] gives a [Run], whose [Manifest] says which boards it has. [Run.Rows] yields each [Row], and [Run.Row] finds one.
// [Run.Read] is quicker: it decodes one [Part] in batches, with no more than a [Detail] asks for.
// A file that cannot be trusted is a [DamageError]. [Run.History] and [Run.Command] tell what was done to the run.
//
// # Asking about rows
//
// A [Field] is anything that can be asked of a row. [Columns] lists those that are stored, and [Fields] all of them.
//
// [OpenStudy] joins runs into a [Study], which has no board twice. [Study.Field], [Study.Expression] and [Study.Filter]
// check what a user typed, and [Study.Scan] hands each stored part, as a [Piece], to readers that work in parallel.
// The packages stats, report and export are built on that.
//
// # Around runs
//
// [Merge] joins the shards or copies of one run. [SweepWithNotes] turns flags into settings, and reads their floor plans.
// [CheckOutput] keeps a program's output out of any run's own files.
//
// # For package pipeline
//
// The rest writes runs, and is exported because pipeline is another package. [Import] creates a run, from each [Batch]
// of a user's own boards if there are any, and [ImportedBoards] reads those back. An [Encoder] turns rows into a [Block].
// A [Writer] stores the blocks of its [Shard], and the work around them: saved searches, retries and the history.
package data
