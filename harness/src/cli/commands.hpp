#pragma once

#include "cli/command.hpp"

namespace curepro {

// Each adds one command, and lives in the file of that name.
void add_run_command(Command& program);
void add_list_command(Command& program);
void add_show_command(Command& program);
void add_toolchains_command(Command& program);
void add_bisect_command(Command& program);
void add_upgrade_command(Command& program);
void add_audit_command(Command& program);
void add_guards_command(Command& program);
void add_hunt_command(Command& program);
void add_crosscheck_command(Command& program);
void add_try_command(Command& program);
void add_new_command(Command& program);
void add_check_command(Command& program);
void add_update_command(Command& program);
void add_reduce_command(Command& program);
void add_export_command(Command& program);
void add_pack_command(Command& program);
void add_report_command(Command& program);
void add_doctor_command(Command& program);
void add_clean_command(Command& program);
void add_manual_commands(Command& program);
void add_internal_commands(Command& program);

}  // namespace curepro
