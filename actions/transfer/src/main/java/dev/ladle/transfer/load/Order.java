package dev.ladle.transfer.load;

/**
 * What a load is to do. As JSON it holds the password.
 *
 * @param id the commit's
 */
record Order(ExportPlan plan, String id) {}
