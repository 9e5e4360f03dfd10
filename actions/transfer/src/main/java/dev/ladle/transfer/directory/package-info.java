/**
 * Imports: reading a source into staged files, and committing those with their cursor.
 *
 * <p>One {@code ImportPlan} goes this way:
 *
 * <ol>
 *   <li>{@code Importer.run} leases the destination and the cursor that {@code Cursors} names. {@code Recovery} settles
 *       what earlier runs left.
 *   <li>{@code Committer.commit} begins the commit. {@code ImportStager} runs {@code <prepare>} and looks at the
 *       destination, which gives a {@code DirectoryState}.
 *   <li>{@code Intake} decides which rows are due, from the cursor that {@code StartRules} finds. {@code Parts} has a {@code PartWork} copy each split into the
 *       {@code StagingDirectory} directory. The result is a {@code Delivery}.
 *   <li>{@code StagedFiles} numbers or merges the files. A {@code PublishPlan} says how they become visible. It goes, in a
 *       {@code DirectoryIntent}, both to the journal and into the {@code CommitManifest} beside the data.
 *   <li>{@code Committer} records the intent, has {@code FilePublisher} rename, and moves the cursor.
 * </ol>
 *
 * <p>Reruns ask {@code OutputGuard} whether an import's files still count. {@code PublishedFiles} works that out from the directory
 * and from each later commit's {@code RemovalRecord}.
 *
 * <p>Other work takes a part of that way. A {@code CatalogTable} encodes and places the files for Hive.
 * {@code SinkImporter} reads into a keyed store, and stages nothing. {@code DirectoryStager} commits files that come from
 * no database. {@code DirectoryVerifier} stages rows only to compare them.
 */
@NullMarked
package dev.ladle.transfer.directory;

import org.jspecify.annotations.NullMarked;
