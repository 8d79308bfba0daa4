foreach type : ['bf16', 'f16']
  kernel_units += {'skinny/hopper_' + type: ['90a', ['90']]}
endforeach
foreach type : ['bf16', 'c32', 'c64', 'f16', 'f32', 'f64', 'i8', 'tf32']
  kernel_units += {'skinny/sm90_' + type: ['90', ['90']]}
endforeach
foreach type : ['bf16', 'f16', 'f32', 'f64', 'i8', 'tf32']
  kernel_units += {'skinny/sm80_' + type: ['80', ['80', '86', 'ptx']]}
endforeach
kernel_units += {'skinny/sm75_f16': ['75', ['75']], 'skinny/sm70_f32': ['70', ['70', '75']]}
